import "./controls.css";

import { useId, useRef, useState } from "preact/hooks";
import { type Format, own, useFormat } from "../format";
import type { Control, Option } from "../generated/view";
import { plural, say, t } from "../i18n";
import { Icon, Slider, ToolButton, TypedInput } from "../parts";
import type { Choices } from "./use-choices";

/** The inputs above the widgets. A report and a printout say in words what was chosen. */
export function Controls({ controls, choices }: { controls: Control[]; choices: Choices }) {
  const format = useFormat();
  if (controls.length === 0) return null;
  const changed = controls.some(({ id }) => own(choices.viewer.controls, id) !== undefined);
  return (
    <>
      {!choices.readOnly && (
        <div class="graft-controls graft-on-screen">
          {controls.map((control) => (
            <Labelled key={`${control.type}:${control.id}`} control={control} choices={choices} />
          ))}
          <ToolButton aria-disabled={!changed} onClick={choices.resetControls}>
            {t("Reset")}
          </ToolButton>
        </div>
      )}
      <dl class={choices.readOnly ? "graft-filters" : "graft-filters graft-on-paper"}>
        {controls.map((control) => (
          <div key={control.id}>
            <dt>{control.label}</dt>
            <dd>{control.problem ? problemText(control) : inWords(format, control)}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

function Labelled({ control, choices }: { control: Control; choices: Choices }) {
  const id = useId();
  // The viewer's own choice shows at once; the view follows.
  const chosen = own(choices.viewer.controls, control.id);
  const value = chosen === undefined ? control.value : chosen;
  return (
    <div class="graft-control" data-control={control.id} data-type={control.type}>
      <label id={`${id}-label`} for={id} dir="auto">
        {control.label}
      </label>
      <ControlInput id={id} control={control} value={value} set={(to) => choices.setControl(control.id, to)} />
      {control.problem && (
        <span class="graft-problem graft-sentence" role="alert">
          {problemText(control)}
        </span>
      )}
    </div>
  );
}

function problemText({ sentence }: Control): string {
  return sentence
    ? say(sentence)
    : t("This cannot be used now. Choose again, or ask your agent to revise the feature.");
}

function inWords(format: Format, control: Control): string {
  const { type, value } = control;
  if (type === "select" || type === "multi_select") return chosenLabels(format, control, value).join(", ") || t("All");
  if (type !== "date_range") return format.value(value, { kind: type === "slider" ? "number" : type }) || t("Any");
  const [from, to] = (Array.isArray(value) ? value : []).map((end) => format.value(end, { kind: "date" }));
  return from || to ? `${from || "…"} – ${to || "…"}` : t("Any");
}

const MAX_TEXT_CHARACTERS = 500;
/** Half of a number or a date is another value, which the view should not be worked out for. */
const PAUSE_MS = 250;

function ControlInput(props: InputProps) {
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
    case "slider":
      return <Slider {...common} min={control.min} max={control.max} step={control.step} value={value} onValue={set} />;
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

const FILTER_FROM_OPTIONS = 10;

/** A button that opens a list of checkboxes. */
function MultiSelect(props: InputProps) {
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

interface InputProps {
  id: string;
  control: Control;
  /** A remembered value can be anything. */
  value: unknown;
  set: (value: unknown) => void;
}

function optionLabel(format: Format, control: Control, { value, label }: Option): string {
  return control.kind === "date" || control.kind === "bool" ? format.value(value, control) : label;
}

function chosenOptions({ options = [] }: Control, value: unknown): Option[] {
  const values = [value].flat();
  return options.filter((option) => values.includes(option.value));
}

function chosenLabels(format: Format, control: Control, value: unknown): string[] {
  return chosenOptions(control, value).map((option) => optionLabel(format, control, option));
}
