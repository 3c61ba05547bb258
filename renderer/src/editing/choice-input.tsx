import { useEffect, useState } from "preact/hooks";
import type { Choice } from "../generated/blueprint";
import { t } from "../i18n";
import { idOf } from "./draft";
import type { InputProps } from "./input-props";

/** A picker whose choices are read from the app when it opens. */
export function ChoiceInput({ id, ask, value, choices, onChange }: InputProps) {
  const [listed, setListed] = useState<Choice[] | Error | undefined>(undefined);
  useEffect(() => {
    if (listed === undefined) choices().then(setListed, setListed);
  }, [listed]);

  const offered = Array.isArray(listed)
    ? listed.map((each) => (each.word ? { ...each, label: t(each.label) } : each))
    : [];
  const options = ask.clearable && Array.isArray(listed) ? [{ value: null, label: t("None") }, ...offered] : offered;
  const chosen = options.findIndex((option) => option.value === idOf(value));
  const choose = (option: Choice | undefined) =>
    onChange(
      option && option.value !== null && ask.kind === "ref" ? { id: option.value, name: option.label } : option?.value,
    );

  return (
    <>
      <select
        class="graft-input"
        id={id}
        required={!ask.optional}
        aria-busy={listed === undefined}
        value={chosen < 0 ? "" : String(chosen)}
        onChange={(event) => choose(options[event.currentTarget.selectedIndex - 1])}
      >
        <option value="">{listed === undefined ? t("Loading…") : t("Choose…")}</option>
        {options.map((option, index) => (
          <option key={String(option.value)} value={String(index)}>
            {option.label}
          </option>
        ))}
      </select>
      {Array.isArray(listed) && options.length === 0 && <small>{t("There is nothing to choose from.")}</small>}
      {listed instanceof Error && (
        <p class="graft-alert" data-tone="danger" role="alert">
          {listed.message}{" "}
          <button type="button" class="graft-link-button" onClick={() => setListed(undefined)}>
            {t("Try again")}
          </button>
        </p>
      )}
    </>
  );
}
