import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Format } from "../../format";
import type { Field } from "../../generated/view";

interface Props {
  field: Field;
  /** All that a text may be, or some names for a reference. */
  options?: string[];
  label: string;
  /** The value as it is edited, and as it is shown until then. */
  text: string;
  shown?: string;
  placeholder?: string;
  invalid?: boolean;
  /** The version of the table on screen. */
  version: number;
  /** Takes the text when the cell is left, with the version that was on screen when typing began. */
  onCommit?(text: string, since: number): void;
  /** In place of onCommit, for a row that is saved as a whole. */
  onType?(text: string): void;
  onEnter?(from: HTMLElement): void;
  /** Takes what is pasted, if that is more than one cell. */
  onPaste(text: string): void;
}

type Box = HTMLInputElement | HTMLTextAreaElement;

export function CellInput(props: Props) {
  const { field, options, label, text, invalid, version, onCommit, onType } = props;
  const choose = (chosen: string) => (onType ?? onCommit)?.(chosen, version);
  if (field.kind === "bool") {
    return (
      <input
        type="checkbox"
        aria-label={label}
        checked={text === "true"}
        onChange={({ currentTarget }) => choose(String(currentTarget.checked))}
      />
    );
  }
  if (field.kind !== "text" || !options) return <TextCell {...props} />;
  return (
    <select
      class="graft-input"
      aria-label={label}
      aria-invalid={invalid}
      value={text}
      onChange={({ currentTarget }) => choose(currentTarget.value)}
    >
      {[...new Set(["", ...options, text])].map((option) => (
        <option key={option} value={option}>
          {option || (onType ? "" : props.placeholder)}
        </option>
      ))}
    </select>
  );
}

function TextCell(props: Props) {
  const { field, options, label, text, shown, placeholder, invalid, version, onCommit, onType, onEnter } = props;
  const list = useId();
  const box = useRef<Box | null>(null);
  const [focused, setFocused] = useState(false);
  // A ref, so that leaving the cell twice in one event saves it once.
  const draft = useRef<{ text: string; since: number } | undefined>(undefined);
  const [, redraw] = useState({});
  const commit = useRef(() => {});
  commit.current = () => {
    const typed = draft.current;
    draft.current = undefined;
    if (typed && (typed.text !== text || invalid)) onCommit?.(typed.text, typed.since);
    if (typed) redraw({});
  };
  // What is being typed is kept when the page closes, or the row leaves the screen.
  useLayoutEffect(() => {
    if (!focused) return;
    if (!onType && !draft.current) box.current?.select();
    const keep = () => commit.current();
    addEventListener("pagehide", keep);
    return () => {
      removeEventListener("pagehide", keep);
      keep();
    };
  }, [focused]);

  const onKeyDown = (event: KeyboardEvent & { currentTarget: Box }) => {
    if (event.key === "Escape" && draft.current) {
      event.stopPropagation();
      draft.current = undefined;
      redraw({});
    }
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    commit.current();
    (onEnter ?? focusBelow)(event.currentTarget);
  };
  const onPaste = (event: ClipboardEvent) => {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    if (!/[\t\r\n]/.test(pasted.replace(/\r?\n$/, ""))) return;
    event.preventDefault();
    draft.current = undefined;
    props.onPaste(pasted);
  };
  const attributes = {
    ref: (element: Box | null) => {
      box.current = element;
    },
    class: "graft-input",
    dir: field.kind === "number" ? undefined : "auto",
    "aria-label": label,
    "aria-invalid": invalid,
    placeholder,
    style: { "--letters": (shown ?? "").length },
    value: draft.current?.text ?? (focused ? text : (shown ?? text)),
    onInput({ currentTarget: { value } }: { currentTarget: Box }) {
      if (onType) return onType(value);
      draft.current = { text: value, since: draft.current?.since ?? version };
      redraw({});
    },
    onFocus: () => setFocused(true),
    onBlur() {
      commit.current();
      setFocused(false);
    },
    onKeyDown,
    onPaste,
  } as const;
  if (field.kind === "text") return <textarea rows={1} {...attributes} />;
  return (
    <>
      <input type="text" autocomplete="off" list={options && list} {...attributes} />
      {options && focused && (
        <datalist id={list}>
          {options.map((option) => (
            <option key={option} value={option} />
          ))}
        </datalist>
      )}
    </>
  );
}

/** Enter goes on down the column, as in a spreadsheet. */
function focusBelow(from: HTMLElement): void {
  const cell = from.closest("td");
  const next = cell?.parentElement?.nextElementSibling?.children[cell.cellIndex];
  next?.querySelector<HTMLElement>("input, textarea")?.focus();
}

/** A value in a form that Graft reads back exactly: no digit is rounded away, and no thousands are set apart. */
export function typedText(value: unknown, field: Field, format: Format): string {
  if (typeof value !== "number") return String(value ?? "");
  const isShare = field.format === "percent" || field.format === "progress";
  const options = { useGrouping: false, maximumSignificantDigits: 15, numberingSystem: "latn" };
  return (isShare ? value * 100 : value).toLocaleString(format.locale, options) + (isShare ? "%" : "");
}
