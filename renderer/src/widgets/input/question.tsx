import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useFormat } from "../../format";
import type { Field, InputProblem } from "../../generated/view";
import type { FormCell, FormInput } from "../../generated/widget";
import { t } from "../../i18n";
import { Button, LinkButton, RankedList, Slider, TypedInput } from "../../parts";
import { type Box, type Entering, KeptText } from "./entering";
import { Options, Rating } from "./options";
import { Problem } from "./problems";

/** An empty text clears an input. Null would only bring its default back. */
const CLEARED = "";

interface Props {
  input: FormInput;
  field: Field;
  cell: FormCell;
  entering: Entering;
  problem: InputProblem | undefined;
  /** The name of the row of which it is asked. */
  row?: string;
  /** Its label stands elsewhere on the screen. */
  captioned?: boolean;
}

/** One input with its label, its hint, what it shows and its problem. */
export function Question(props: Props) {
  const { input, field, cell, entering, problem, row, captioned } = props;
  const id = useId();
  const value = entering.ahead.has(cell.entry) ? entering.ahead.get(cell.entry) : cell.value;
  const name = row === undefined ? field.label : `${row}: ${field.label}`;
  const hint = row === undefined && input.hint;
  const described = [hint && `${id}-hint`, problem && `${id}-problem`].filter(Boolean).join(" ") || undefined;
  const isGroup = ["choice", "rating", "rank"].includes(input.type);
  const isButton = input.type === "reveal" || input.type === "comment";
  const label = <Label text={field.label} required={input.required} />;
  const labelClass = captioned ? "graft-unseen" : "graft-question-label";
  const content = (
    <>
      {hint && (
        <p id={`${id}-hint`} class="graft-hint" dir="auto">
          {hint}
        </p>
      )}
      <Answer
        {...props}
        value={value}
        box={{
          id,
          "aria-label": name,
          "aria-describedby": described,
          "aria-invalid": problem ? true : undefined,
          "aria-required": input.type !== "slider" && input.required ? true : undefined,
        }}
      />
      {cell.shows && input.type !== "reveal" && <Shown text={cell.shows} />}
      <Problem id={`${id}-problem`} problem={problem} />
    </>
  );
  const common = {
    class: "graft-question",
    "data-input": field.name,
    "data-type": input.type,
    "data-faulty": problem && true,
  };
  return isGroup ? (
    <fieldset {...common} aria-label={row === undefined ? undefined : name} aria-describedby={described}>
      <legend class={labelClass}>{label}</legend>
      {content}
    </fieldset>
  ) : (
    <div {...common}>
      {!isButton && (
        <label class={labelClass} for={id}>
          {label}
        </label>
      )}
      {content}
    </div>
  );
}

export function Label({ text, required }: { text: string; required?: boolean }) {
  return (
    <>
      <bdi>{text}</bdi>
      {required && (
        <span class="graft-required" title={t("required")}>
          <span aria-hidden="true"> *</span>
          <span class="graft-unseen"> ({t("required")})</span>
        </span>
      )}
    </>
  );
}

export function Shown({ text }: { text: string }) {
  return (
    <p class="graft-shown" dir="auto">
      {text}
    </p>
  );
}

type AnswerProps = Props & { value: unknown; box: Box };

function Answer(props: AnswerProps) {
  const { input, field, cell, entering, value, box, row } = props;
  const format = useFormat();
  const set = (to: unknown) => entering.enter(cell.entry, to ?? CLEARED);
  const values = input.values ?? [];
  const isWritten = field.kind === "date" || field.kind === "bool";
  const labels = isWritten ? values.map((option) => format.value(option, field)) : (input.options ?? []);
  const clearable = entering.enabled && !input.required && row === undefined;
  switch (input.type) {
    case "toggle":
      return <input {...box} type="checkbox" checked={value === true} onChange={(e) => set(e.currentTarget.checked)} />;
    case "number":
    case "date":
      return <TypedInput {...box} kind={input.type} value={value} onValue={set} />;
    case "slider":
      return <Slider {...box} min={input.min} max={input.max} step={input.step} value={value} onValue={set} />;
    case "rating":
      return <Rating stars={input.max ?? 0} value={value} clearable={clearable} onValue={set} />;
    case "choice":
      return (
        <Options labels={labels} values={values} value={value} many={input.many} clearable={clearable} onValue={set} />
      );
    case "select":
      return (
        <select
          {...box}
          class="graft-input"
          value={String(value ?? "")}
          onChange={(e) => set(values[e.currentTarget.selectedIndex - 1])}
        >
          <option value="" />
          {values.map((option, i) => (
            <option key={String(option)} value={String(option)}>
              {labels[i]}
            </option>
          ))}
        </select>
      );
    case "rank": {
      const order = [...new Set([...[value].flat(), ...values])]
        .map((option) => values.indexOf(option))
        .filter((i) => i >= 0);
      const items = order.map((i) => ({ key: String(i), name: labels[i] ?? "", content: <bdi>{labels[i]}</bdi> }));
      const onOrder = (keys: string[]) => set(keys.map((key) => values[Number(key)]));
      return <RankedList items={items} label={box["aria-label"]} disabled={!entering.enabled} onOrder={onOrder} />;
    }
    case "reveal":
      return <Reveal {...props} onReveal={() => set(true)} />;
    case "comment":
      return <Comment {...props} />;
    default:
      return <Written {...props} rows={input.type === "long_text" ? 3 : undefined} />;
  }
}

function Written({ entering, cell, box, rows, placeholder }: AnswerProps & { rows?: number; placeholder?: string }) {
  const kept = String(cell.value ?? "");
  return (
    <KeptText entering={entering} entry={cell.entry} kept={kept} box={box} rows={rows} placeholder={placeholder} />
  );
}

/** Hands the focus on to what a button has opened, since that button is gone. */
function useOpened(isOpen: boolean) {
  const holder = useRef<HTMLDivElement>(null);
  const pressed = useRef(false);
  useLayoutEffect(() => {
    if (!isOpen || !pressed.current) return;
    pressed.current = false;
    (holder.current?.querySelector("textarea") ?? holder.current)?.focus();
  }, [isOpen]);
  return { holder, pressed };
}

function Reveal({ field, cell, value, box, entering, onReveal }: AnswerProps & { onReveal(): void }) {
  const { holder, pressed } = useOpened(value === true);
  const press = () => {
    pressed.current = true;
    onReveal();
  };
  return (
    <div ref={holder} class="graft-reveal" tabIndex={-1} aria-live="polite">
      {cell.shows && <Shown text={cell.shows} />}
      {value !== true && entering.enabled && (
        <Button aria-label={box["aria-label"]} aria-describedby={box["aria-describedby"]} onClick={press}>
          <bdi>{field.label}</bdi>
        </Button>
      )}
    </div>
  );
}

/** A text box that stays out of the way until there is something to say. */
function Comment(props: AnswerProps) {
  const { field, value, box, entering, problem } = props;
  const [opened, setOpened] = useState(false);
  const isOpen = opened || !!value || !!problem;
  const { holder, pressed } = useOpened(isOpen);
  const open = () => {
    pressed.current = true;
    setOpened(true);
  };
  if (!entering.enabled) return value ? <Shown text={String(value)} /> : null;
  return (
    <div ref={holder} onFocusCapture={() => isOpen && setOpened(true)}>
      {isOpen ? (
        <Written {...props} rows={1} placeholder={field.label} />
      ) : (
        <LinkButton aria-label={box["aria-label"]} onClick={open}>
          <bdi>{field.label}</bdi>
        </LinkButton>
      )}
    </div>
  );
}
