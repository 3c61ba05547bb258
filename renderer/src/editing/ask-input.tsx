import { useEffect, useId, useRef, useState } from "preact/hooks";
import { useFormat } from "../format";
import type { Choice } from "../generated/blueprint";
import type { Ask } from "../generated/view";
import { t } from "../i18n";
import { LinkButton } from "../parts/button";
import { TypedInput } from "../parts/typed-input";
import { idOf, sameValue, type Values } from "./draft";

/** The input for one asked value. Undefined is not given yet; null clears the value in the app. */
interface InputProps {
  id: string;
  ask: Ask;
  value: unknown;
  choices(): Promise<Choice[]>;
  onChange(value: unknown): void;
}

/** Optional values beyond this many wait behind a button, since each list of choices costs calls to the app. */
const firstAsks = 4;

interface FormProps {
  asks: Ask[];
  values: Values;
  choices(param: string): Promise<Choice[]>;
  onChange(param: string, value: unknown): void;
}

/** The inputs of a form: the first few, those that are required or filled in, and the rest on request. */
export function AskInputs({ asks, values, choices, onChange }: FormProps) {
  const [whole, setWhole] = useState(false);
  const shown = asks.filter((ask, index) => whole || index < firstAsks || !ask.optional || ask.param in values);
  return (
    <>
      {shown.map((ask) => (
        <AskInput
          key={ask.param}
          ask={ask}
          value={values[ask.param]}
          choices={() => choices(ask.param)}
          onChange={(value) => onChange(ask.param, value)}
        />
      ))}
      {(whole || shown.length < asks.length) && (
        <LinkButton aria-expanded={whole} onClick={() => setWhole(!whole)}>
          {whole ? t("Fewer fields") : t("More fields")}
        </LinkButton>
      )}
    </>
  );
}

function AskInput(props: Omit<InputProps, "id">) {
  const { ask, value, onChange } = props;
  const id = useId();
  const beforeRemoving = useRef<unknown>(undefined);
  if (value !== null) beforeRemoving.current = value;
  const Input = inputFor(ask);
  return (
    <div class="graft-ask">
      <label for={id}>
        {ask.step && `${t(ask.step)}: `}
        {t(ask.label)} {ask.optional && <small>{t("(optional)")}</small>}
      </label>
      <Input {...props} id={id} />
      {ask.clearable && !ask.listed && (
        <label class="graft-ask-clear">
          <input
            type="checkbox"
            checked={value === null}
            onChange={(event) => onChange(event.currentTarget.checked ? null : beforeRemoving.current)}
          />
          {t("Remove the value")}
        </label>
      )}
    </div>
  );
}

const inputs: Record<string, typeof TextInput> = {
  time: TimeInput,
  number: NumberOrDate,
  date: NumberOrDate,
  bool: BoolInput,
};

function inputFor(ask: Ask): typeof TextInput {
  if (ask.listed) return ChoiceInput;
  if (ask.suggests) return SuggestingInput;
  return ask.rewrites ? RewritingInput : (inputs[ask.kind] ?? TextInput);
}

function TextInput({ id, ask, value, onChange, busy, list }: InputProps & { busy?: boolean; list?: string }) {
  const common = {
    id,
    dir: "auto",
    required: !ask.optional,
    disabled: value === null,
    readOnly: busy,
    "aria-busy": busy,
    placeholder: ask.kind === "list" ? t("Separated by commas") : undefined,
    value: String(value ?? ""),
    onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value || undefined),
  } as const;
  if (ask.multiline) return <textarea class="graft-input" {...common} rows={ask.rewrites ? 10 : 4} />;
  return <input {...common} type="text" class="graft-input" list={list} />;
}

/** A record that is typed, such as a task by its number. The app's suggestions are only a help, so it works without them. */
function SuggestingInput(props: InputProps) {
  const [suggested, setSuggested] = useState<Choice[]>([]);
  useEffect(() => void props.choices().then(setSuggested, () => undefined), []);
  const list = `${props.id}-suggested`;
  return (
    <>
      <TextInput {...props} list={list} />
      <datalist id={list}>
        {suggested.map(({ label }) => (
          <option key={label} value={label} />
        ))}
      </datalist>
      <small>{t("Choose one, or type its number, as in #12.")}</small>
    </>
  );
}

/** A long text starts as the app has it, so that editing one line does not replace all the others. */
function RewritingInput(props: InputProps) {
  const [reading, setReading] = useState<boolean | Error>(props.value === undefined);
  useEffect(() => {
    if (reading !== true) return;
    props.choices().then(([present]) => {
      if (present?.value) props.onChange(present.value);
      setReading(false);
    }, setReading);
  }, [reading]);
  return (
    <>
      <TextInput {...props} busy={reading !== false} />
      {reading instanceof Error && <Retry error={reading} onRetry={() => setReading(true)} />}
    </>
  );
}

function Retry({ error, onRetry }: { error: Error; onRetry(): void }) {
  return (
    <p class="graft-alert" data-tone="danger" role="alert">
      {error.message} <LinkButton onClick={onRetry}>{t("Try again")}</LinkButton>
    </p>
  );
}

function NumberOrDate({ id, ask, value, onChange }: InputProps) {
  return (
    <TypedInput
      id={id}
      kind={ask.kind === "date" ? "date" : "number"}
      required={!ask.optional}
      disabled={value === null}
      value={value}
      onValue={(typed) => onChange(typed ?? undefined)}
    />
  );
}

function BoolInput(props: InputProps) {
  const options = [
    { value: true, label: t("Yes") },
    { value: false, label: t("No") },
  ];
  return <ChoiceInput {...props} choices={() => Promise.resolve(options)} />;
}

/** A picker whose choices are read from the app when it opens. */
function ChoiceInput({ id, ask, value, choices, onChange }: InputProps) {
  const [listed, setListed] = useState<Choice[] | Error | undefined>(undefined);
  useEffect(() => {
    if (listed === undefined) choices().then(setListed, setListed);
  }, [listed]);

  const offered = Array.isArray(listed)
    ? listed.map((each) => (each.word ? { ...each, label: t(each.label) } : each))
    : [];
  const options = ask.clearable && Array.isArray(listed) ? [{ value: null, label: t("None") }, ...offered] : offered;
  const exact = options.findIndex((option) => option.value === idOf(value));
  // An agent may have named the value in another case, or by its label.
  const named = (option: Choice) => sameValue(option.value, value) || sameValue(option.label, value);
  const chosen = exact < 0 && typeof value === "string" ? options.findIndex(named) : exact;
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
      {listed instanceof Error && <Retry error={listed} onRetry={() => setListed(undefined)} />}
    </>
  );
}

/** A date with an optional time of day. Both stay text, so the browser's own zone never touches them. */
function TimeInput({ id, ask, value, onChange }: InputProps) {
  const format = useFormat();
  const given = typeof value === "string" ? value : "";
  const text = given.includes("T") ? format.wall(given) : given;
  const [parts, setParts] = useState({ date: text.slice(0, 10), time: text.slice(11, 16) });
  const change = (next: typeof parts) => {
    setParts(next);
    onChange(next.date ? `${next.date} ${next.time}`.trim() : undefined);
  };
  return (
    <>
      <div class="graft-ask-time">
        <TypedInput
          id={id}
          kind="date"
          required={!ask.optional || parts.time !== ""}
          disabled={value === null}
          value={parts.date}
          onValue={(date) => change({ ...parts, date: String(date ?? "") })}
        />
        <TypedInput
          kind="time"
          aria-label={t("Time of day")}
          disabled={value === null}
          value={parts.time}
          onValue={(time) => change({ ...parts, time: String(time ?? "") })}
        />
      </div>
      <small>
        {t("In your time zone in the app. A date alone keeps the time of day that is set, or else means 17:00.")}
      </small>
    </>
  );
}
