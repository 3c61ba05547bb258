import { useRef, useState } from "preact/hooks";
import { useFormat } from "../format";
import { plural, t } from "../i18n";
import { Icon } from "../parts";
import { chosenLabels, chosenOptions, type InputProps, optionLabel } from "./options";

const FILTER_FROM_OPTIONS = 10;

/** A button that opens a list of checkboxes. */
export function MultiSelect(props: InputProps) {
  const { id, control, value } = props;
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const labels = chosenLabels(useFormat(), control, value);
  const nothing = control.loading ? t("Loading…") : control.problem ? t("Choose…") : t("All");
  const summary =
    labels.length > 2 ? plural(labels.length, "{n} selected", "{n} selected") : labels.join(", ") || nothing;
  return (
    <fieldset
      class="graft-multi"
      aria-labelledby={`${id}-label`}
      onFocusOut={({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget as Node) || setOpen(false)}
      onKeyDown={({ key }) => {
        if (key !== "Escape") return;
        button.current?.focus();
        setOpen(false);
      }}
    >
      <button
        ref={button}
        id={id}
        type="button"
        class="graft-input"
        aria-expanded={open}
        aria-label={`${control.label}: ${summary}`}
        onClick={({ currentTarget }) => {
          currentTarget.focus(); // Safari does not, and the list closes when the focus leaves
          setOpen(!open);
        }}
      >
        <span>{summary}</span>
        <Icon name="down" />
      </button>
      {open && <Checkboxes {...props} />}
    </fieldset>
  );
}

function Checkboxes({ control, value, set }: InputProps) {
  const format = useFormat();
  const [filter, setFilter] = useState("");
  const { options = [], more } = control;
  const chosen = chosenOptions(control, value).map((option) => option.value);
  const matching = options.filter((option) => fold(optionLabel(format, control, option)).includes(fold(filter)));
  return (
    <div class="graft-multi-list" tabIndex={-1}>
      {options.length >= FILTER_FROM_OPTIONS && (
        <input
          type="search"
          class="graft-input"
          placeholder={t("Search")}
          aria-label={t("Search")}
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      <label>
        <input type="checkbox" checked={chosen.length === 0 && !control.problem} onChange={() => set([])} />
        {t("All")}
      </label>
      {matching.map((option) => (
        <label key={JSON.stringify(option.value)}>
          <input
            type="checkbox"
            checked={chosen.includes(option.value)}
            onChange={({ currentTarget }) =>
              set(currentTarget.checked ? [...chosen, option.value] : chosen.filter((other) => other !== option.value))
            }
          />
          <bdi>{optionLabel(format, control, option)}</bdi>
        </label>
      ))}
      {more && <p class="graft-muted">{plural(more, "and {n} more", "and {n} more")}</p>}
    </div>
  );
}

function fold(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}
