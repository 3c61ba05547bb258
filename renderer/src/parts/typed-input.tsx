import type { ComponentProps } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

const PAUSE_MS = 250;

type Props = Omit<ComponentProps<"input">, "value" | "onInput" | "onChange"> & {
  value: string;
  onValue: (text: string) => void;
};

/**
 * An input that no new view disturbs. A search reports each key; a number or a date waits for a pause,
 * since half of one is a different value.
 */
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
      onInput={(event) => (rest.type === "search" ? onValue : setTyped)(event.currentTarget.value)}
      onBlur={settle}
    />
  );
}
