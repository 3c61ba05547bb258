import { useFormat } from "../format";
import { plural, t } from "../i18n";
import { TypedInput } from "../parts";
import { MultiSelect } from "./multi-select";
import { type InputProps, optionLabel } from "./options";

const MAX_TEXT_CHARACTERS = 500;
/** Half of a number or a date is another value, which the view should not be worked out for. */
const PAUSE_MS = 250;

export function ControlInput(props: InputProps) {
  const { id, control, value, set } = props;
  const common = { id, "aria-invalid": !!control.problem };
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
    case "number":
    case "date":
      return <TypedInput {...common} kind={control.type} pauseMs={PAUSE_MS} value={value} onValue={set} />;
    case "date_range":
      return <DateRange {...props} />;
    default:
      return (
        <input
          {...common}
          type="search"
          class="graft-input"
          dir="auto"
          maxLength={MAX_TEXT_CHARACTERS}
          value={typeof value === "string" ? value : ""}
          onInput={(event) => set(event.currentTarget.value)}
        />
      );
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
  const common = { kind: "date", pauseMs: PAUSE_MS, "aria-invalid": !!control.problem } as const;
  return (
    <span class="graft-range">
      <TypedInput
        {...common}
        id={id}
        aria-label={t("{name}: from", { name: control.label })}
        value={from}
        onValue={(date) => set([date, to])}
      />
      –
      <TypedInput
        {...common}
        aria-label={t("{name}: to", { name: control.label })}
        value={to}
        onValue={(date) => set([from, date])}
      />
    </span>
  );
}
