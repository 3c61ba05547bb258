import type { ComponentProps } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

const PAUSE_MS = 250;

type Props = Omit<ComponentProps<"input">, "value" | "onInput" | "onChange"> & {
  value: string;
  onValue: (text: string) => void;
};

/** An input that reports its text after a pause in typing. No new view disturbs what is being typed. */
export function TypedInput({ value, onValue, ...rest }: Props) {
  const [typed, setTyped] = useState<string>();
  const report = useRef(onValue);
  report.current = onValue;
  const settle = () => {
    if (typed === undefined) return;
    if (typed !== value) report.current(typed);
    setTyped(undefined);
  };
  useEffect(() => {
    const pause = setTimeout(settle, PAUSE_MS);
    return () => clearTimeout(pause);
  }, [typed]);
  return (
    <input
      class="graft-input"
      {...(rest as object)}
      value={typed ?? value}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onBlur={settle}
    />
  );
}
