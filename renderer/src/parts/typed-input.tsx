import type { ComponentProps } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useFormat } from "../format";
import { type Reading, readNumber, writeNumber } from "../format/typed-number";
import { t } from "../i18n";

type Kind = "number" | "date" | "time";

type Props = Pick<
  ComponentProps<"input">,
  "id" | "required" | "disabled" | "aria-label" | "aria-invalid" | "aria-describedby"
> & {
  kind: Kind;
  value: unknown;
  /** Gets a number, YYYY-MM-DD, HH:MM, or null for an empty box. It never gets a guess. */
  onValue(value: number | string | null): void;
  /** How long typing must pause before its value is reported. */
  pauseMs?: number;
};

/** How long typing must pause before the box complains, since half a date is no mistake yet. */
const COMPLAIN_MS = 1500;

/**
 * The box for every number, date and time. Text that is not exactly one value stays in the box with a sentence
 * beside it, and keeps a form from being sent. No new view disturbs what is being typed.
 */
export function TypedInput({ kind, value, onValue, pauseMs, ...rest }: Props) {
  const { locale } = useFormat();
  const box = useRef<HTMLInputElement>(null);
  const problemId = useId();
  /** What is in the box and has not been reported. */
  const [typed, setTyped] = useState<Reading<number | string>>();
  const [complaining, setComplaining] = useState(false);
  const problem = typed && "problem" in typed ? typed.problem : "";
  const text = typeof value === "number" ? writeNumber(value, locale) : typeof value === "string" ? value : "";

  const beforeTyping = useRef<number | string | null>(null);
  const report = useRef(onValue);
  report.current = (read) => {
    if (read !== (text === "" ? null : value)) onValue(read);
  };
  const take = (input: HTMLInputElement, wait: boolean) => {
    const reading = read(kind, input, locale);
    const ready = "value" in reading && !wait;
    input.setCustomValidity("problem" in reading ? reading.problem : "");
    setTyped(ready ? undefined : reading);
    setComplaining(false);
    if (ready) report.current(reading.value);
    // On the way to "1,250" the box held "1,25", which must not stay behind as its value.
    if ("problem" in reading) report.current(beforeTyping.current);
  };
  const settle = () => {
    if (box.current) take(box.current, false);
    setComplaining(true);
  };
  useEffect(() => {
    if (!typed || complaining) return;
    const pause = setTimeout(settle, problem ? COMPLAIN_MS : pauseMs);
    return () => clearTimeout(pause);
  }, [typed]);

  // A value from elsewhere, such as a reset, replaces even refused text, unless that is still being typed.
  const written = useRef<string | undefined>(undefined);
  useLayoutEffect(() => {
    const input = box.current;
    const replaces = text !== written.current || !typed;
    const typing = written.current !== undefined && input?.matches(":focus");
    written.current = text;
    if (!input || typing || !replaces) return;
    beforeTyping.current = typeof value === "number" ? value : text || null;
    input.value = text;
    input.setCustomValidity("");
    setTyped(undefined);
  });

  const complaint = complaining && !rest.disabled && problem;
  return (
    <>
      <input
        {...(rest as object)}
        ref={box}
        // The browser's own number box drops what it does not expect, so that "0,5" becomes 5.
        {...({ type: kind === "number" ? "text" : kind } as object)}
        class="graft-input"
        data-kind={kind}
        dir={kind === "number" ? "ltr" : undefined}
        autocomplete="off"
        max={kind === "date" ? "9999-12-31" : undefined}
        aria-invalid={complaint ? true : rest["aria-invalid"]}
        aria-describedby={complaint ? problemId : rest["aria-describedby"]}
        onInput={({ currentTarget }) => take(currentTarget, pauseMs !== undefined)}
        onKeyDown={(event) =>
          kind === "number" && step(event, locale) && take(event.currentTarget, pauseMs !== undefined)
        }
        // A date that goes from half typed to empty, or back, gives no input event.
        onKeyUp={({ currentTarget }) => currentTarget.value === "" && take(currentTarget, pauseMs !== undefined)}
        onBlur={() => typed && settle()}
        onInvalid={(event) => {
          settle();
          if (!event.currentTarget.validity.customError) return;
          event.preventDefault(); // the sentence stands in for the browser's bubble
          event.currentTarget.focus();
        }}
      />
      {complaint && (
        <span id={problemId} class="graft-problem" role="alert">
          {complaint}
        </span>
      )}
    </>
  );
}

/** Says whether every box of the feature around an element holds a value. If not, the first that does not says why. */
export function isAllReadable(element: Element | null): boolean {
  const boxes = element?.closest(".graft-feature")?.querySelectorAll<HTMLInputElement>("input[data-kind]") ?? [];
  return [...boxes].every((box) => box.reportValidity());
}

/** Lets the arrow keys count up and down, as in the browser's own number box. */
function step(event: KeyboardEvent & { currentTarget: HTMLInputElement }, locale: string): boolean {
  const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  const held = readNumber(event.currentTarget.value, locale);
  if (!by || "problem" in held) return false;
  event.preventDefault();
  event.currentTarget.value = writeNumber(Number(((held.value ?? 0) + by).toFixed(10)), locale);
  return true;
}

function read(kind: Kind, { value, validity }: HTMLInputElement, locale: string): Reading<number | string> {
  if (kind === "number") return readNumber(value, locale);
  if (validity.badInput) {
    return { problem: kind === "date" ? t("Enter a complete date that exists.") : t("Enter a complete time of day.") };
  }
  // The browser takes a year typed as 27 for the year 0027.
  if (kind === "date" && value.startsWith("0")) return { problem: t("Enter the year with all four digits.") };
  return { value: value || null };
}
