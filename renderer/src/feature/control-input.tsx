import { useFormat } from "../format";
import { plural, t } from "../i18n";
import { TypedInput } from "../parts";
import { MultiSelect } from "./multi-select";
import { type InputProps, optionLabel } from "./options";

const MAX_TEXT_CHARACTERS = 500;
const LAST_DATE = "9999-12-31";

export function ControlInput(props: InputProps) {
  const { id, control, value, set } = props;
  const common = { id, "aria-invalid": !!control.problem, value: textOf(value) };
  switch (control.type) {
    case "select":
      return <Select {...props} />;
    case "multi_select":
      return <MultiSelect {...props} />;
    case "toggle":
      return (
        <input
          id={id}
          type="checkbox"
          checked={value === true}
          onChange={(event) => set(event.currentTarget.checked)}
        />
      );
    // The engine reads a number's text, so "1." or "1.0" is left as it was typed.
    case "number":
      return (
        <TypedInput
          {...common}
          type="number"
          step="any"
          min={control.min}
          max={control.max}
          onValue={(text) => set(text || null)}
        />
      );
    case "date":
      return <TypedInput {...common} type="date" max={LAST_DATE} onValue={(text) => set(text || null)} />;
    case "date_range":
      return <DateRange {...props} />;
    default:
      return <TypedInput {...common} type="search" dir="auto" maxLength={MAX_TEXT_CHARACTERS} onValue={set} />;
  }
}

function Select({ id, control, value, set }: InputProps) {
  const format = useFormat();
  const { options = [], more } = control;
  const key = (of: unknown) => JSON.stringify(of ?? null);
  const known = value === null || options.some((option) => option.value === value);
  const lost = !!control.problem && value === null;
  return (
    <select
      id={id}
      class="graft-input"
      aria-invalid={!!control.problem}
      value={known && !lost ? key(value) : ""}
      onChange={(event) => set(JSON.parse(event.currentTarget.value))}
    >
      {(!known || lost) && (
        <option value="" disabled>
          {control.loading ? t("Loading…") : t("Choose…")}
        </option>
      )}
      <option value={key(null)}>{t("All")}</option>
      {options.map((option) => (
        <option key={key(option.value)} value={key(option.value)}>
          {optionLabel(format, control, option)}
        </option>
      ))}
      {more && <option disabled>{plural(more, "and {n} more", "and {n} more")}</option>}
    </select>
  );
}

function DateRange({ id, control, value, set }: InputProps) {
  const [from = null, to = null] = Array.isArray(value) ? value : [];
  const common = { type: "date", max: LAST_DATE, "aria-invalid": !!control.problem } as const;
  return (
    <span class="graft-range">
      <TypedInput
        {...common}
        id={id}
        aria-label={t("{name}: from", { name: control.label })}
        value={textOf(from)}
        onValue={(text) => set([text || null, to])}
      />
      –
      <TypedInput
        {...common}
        aria-label={t("{name}: to", { name: control.label })}
        value={textOf(to)}
        onValue={(text) => set([from, text || null])}
      />
    </span>
  );
}

function textOf(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}
