import "./slider.css";

import type { ComponentProps } from "preact";
import { useFormat } from "../format";

type Props = Pick<ComponentProps<"input">, "id" | "disabled" | "aria-label" | "aria-invalid" | "aria-describedby"> & {
  min?: number;
  max?: number;
  step?: number;
  value: unknown;
  onValue(value: number): void;
};

/** A number on a scale, with its value written beside it. */
export function Slider({ min = 0, max = 10, step = 1, value, onValue, ...rest }: Props) {
  const { locale } = useFormat();
  const write = (n: number) => n.toLocaleString(locale, { maximumFractionDigits: 10 });
  const at = typeof value === "number" ? value : min;
  // Room for the longest value, so that the track keeps its length under the pointer.
  const digits = Math.max(...[min, max, min + step, max - step].map((n) => write(n).length));
  return (
    <span class="graft-slider">
      <input
        {...(rest as object)}
        type="range"
        min={min}
        max={max}
        step={step}
        value={at}
        onInput={({ currentTarget }) => onValue(currentTarget.valueAsNumber)}
      />
      <span aria-hidden="true" style={{ minInlineSize: `${digits + 0.5}ch` }}>
        {write(at)}
      </span>
    </span>
  );
}
