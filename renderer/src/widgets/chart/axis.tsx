import { type Format, useFormat } from "../../format";
import type { Point } from "../../generated/widget";
import { percent } from "./ink";
import type { Chart } from "./model";

const CHARACTER_PX = 6.5;
const LABEL_GAP_PX = 14;
/** Longer names are cut short before their neighbours are left out. */
const LONGEST_NAME = 8;

/** Names as many points as there is room for. A year is written under the first date that has it. */
export function Axis({ chart, width }: { chart: Chart; width: number }) {
  const format = useFormat();
  const placed = chart.points.filter(({ at }) => at !== null);
  const texts = placed.map((point) => labelOf(format, chart, point));
  const longest = Math.min(Math.max(...texts.map(([name]) => name.length)), LONGEST_NAME);
  const room = (longest * CHARACTER_PX + LABEL_GAP_PX) / width;
  const spacing = Math.max(room, Math.min(chart.band, 0.5));
  let [lastAt, lastUnder] = [-Infinity, ""];
  return (
    <div class="graft-axis" aria-hidden="true">
      {placed.map(({ at }, i) => {
        if (at === null || Math.abs(at - lastAt) < room) return null;
        const [name, under = ""] = texts[i] ?? [];
        const changed = under !== lastUnder;
        [lastAt, lastUnder] = [at, under];
        return (
          <span key={i} style={{ insetInlineStart: percent(at - spacing / 2), inlineSize: percent(spacing) }}>
            <bdi>{name}</bdi>
            {changed && <bdi>{under}</bdi>}
          </span>
        );
      })}
    </div>
  );
}

function labelOf(format: Format, chart: Chart, point: Point): [string, string?] {
  const { kind, unit } = chart.x;
  if (typeof point.value !== "string" || (kind !== "date" && kind !== "time") || unit === "year") {
    return [chart.pointName(point)];
  }
  const day = format.custom(point.value, { month: "short", day: unit === "month" ? undefined : "numeric" });
  return [day, kind === "time" ? format.time(point.value) : format.date(point.value, "year")];
}
