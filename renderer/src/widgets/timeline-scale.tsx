import { useFormat } from "../format";
import type { TimelineBody } from "../generated/widget";
import { percent } from "./chart/ink";
import { dateOf, dayOf, daysFrom, intoWeek } from "./placed/days";
import { useWidth } from "./use-width";

/** The visible days, and where the start of a day lies among them, from 0 to 1. */
export interface Scale {
  from: number;
  to: number;
  at(day: number): number;
}

export function scaleOf(from: number, to: number): Scale {
  return { from, to, at: (day) => Math.min(Math.max((day - from) / (to + 1 - from), 0), 1) };
}

const DAY = { day: "numeric" } as const;
const MONTH = { month: "short", year: "numeric" } as const;
const YEAR = { year: "numeric" } as const;
/** By unit: how a period is written, the pixels that needs, and how the longer periods above it are. */
const LABELS: Record<string, [Intl.DateTimeFormatOptions, number, Intl.DateTimeFormatOptions?]> = {
  day: [DAY, 20, MONTH],
  week: [DAY, 20, MONTH],
  month: [{ month: "short" }, 34, YEAR],
  year: [YEAR, 38],
};
const HEADING_PX = 58;
const ON_PAPER_PX = 480;

interface Props {
  body: TimelineBody;
  scale: Scale;
}

/** Names the periods, leaving some out when they are narrow. */
export function Ruler({ body: { ticks, unit }, scale }: Props) {
  const format = useFormat();
  const [ruler, width] = useWidth(ON_PAPER_PX);
  const [style, room, above] = LABELS[unit] ?? [DAY, 0];
  const every = Math.ceil((room * ticks.length) / width);
  const at = (tick: string | undefined) => (tick ? scale.at(dayOf(tick)) : 1);
  const heading = (tick: string | undefined) => tick && above && format.custom(tick, above);
  // A month may begin within a week.
  const starts = unit === "week" ? daysFrom(scale.from, ticks.length * 7).map(dateOf) : ticks;
  const heads = starts.filter(
    (date, i) => i === 0 || (date.endsWith("-01") && heading(date) !== heading(starts[i - 1])),
  );
  return (
    <div ref={ruler} class="graft-ruler" aria-hidden="true">
      {heads.map(
        (tick, i) =>
          above &&
          (at(heads[i + 1]) - at(tick)) * width >= HEADING_PX && (
            <strong key={tick} style={{ insetInlineStart: percent(at(tick)) }}>
              {heading(tick)}
            </strong>
          ),
      )}
      {ticks.map(
        (tick, i) =>
          i % every === 0 &&
          i + every <= ticks.length && (
            <span key={tick} style={{ insetInlineStart: percent(at(tick)) }}>
              {format.custom(tick, style)}
            </span>
          ),
      )}
    </div>
  );
}

/** A row's background: the periods, weekends when those are days, and today. Each row has its own, so pages can break anywhere. */
export function Backdrop({ body: { ticks, unit }, scale }: Props) {
  const today = dayOf(useFormat().today);
  return (
    <>
      {ticks.map(dayOf).map((day) => (
        <i
          key={day}
          data-weekend={unit === "day" && intoWeek(day, 1) > 4}
          style={{ insetInlineStart: percent(scale.at(day)), inlineSize: percent(1 / ticks.length) }}
        />
      ))}
      {scale.from <= today && today <= scale.to && (
        <span class="graft-today" style={{ insetInlineStart: percent(scale.at(today + 0.5)) }} />
      )}
    </>
  );
}
