import "./chart.css";
import "./plot.css";

import type { ComponentChildren } from "preact";
import { type Format, useFormat } from "../../format";
import type { Point, Series } from "../../generated/widget";
import { labelOf, t } from "../../i18n";
import { PlainButton } from "../../parts";
import { shareAlong } from "../direction";
import { useWidth } from "../use-width";
import { type Cursor, Probe, reading, Tooltip, useCursor } from "./cursor";
import { percent } from "./ink";
import { type Chart, rangeName, withoutUnit } from "./model";

/** What a chart has of half a printed page. */
const ON_PAPER_PX = 280;

interface Props {
  chart: Chart;
  /** How far a series' mark at a point is from the pointer, which is given in shares of the plot. */
  distance(series: Series, point: number, x: number, y: number): number;
  /** Finds the point under the pointer, if not only its place along the axis counts. shape is the width over the height. */
  pointAt?(x: number, y: number, shape: number): number;
  /** Has the points that label the axis, if those are not the chart's own. */
  axis?: Chart;
  children(cursor: Cursor, width: number): ComponentChildren;
}

/** The frame of an upright chart: its scale, its axis and its cursor. */
export function Plot({ chart, distance, pointAt, axis = chart, children }: Props) {
  const { rtl } = useFormat();
  const [area, width] = useWidth(ON_PAPER_PX);
  const cursor = useCursor(chart);
  const under = (event: MouseEvent): [number, number] => {
    const element = event.currentTarget as Element;
    const { bottom, height } = element.getBoundingClientRect();
    const [x, y] = [shareAlong(element, event, rtl), (bottom - event.clientY) / height];
    const point = pointAt?.(x, y, width / height) ?? nearest(chart.points, ({ at }) => Math.abs((at ?? Infinity) - x));
    const away = (series: Series) => (series.cells[point]?.value === null ? Infinity : distance(series, point, x, y));
    return [point, nearest(chart.drawn, away)];
  };
  const at = chart.points[cursor.point]?.at ?? 1;
  const side = at <= 0.5 ? "insetInlineStart" : "insetInlineEnd";
  const beside = Math.min(at, 1 - at) + Math.min(chart.band / 2, 0.1);
  return (
    <>
      <div class="graft-plot">
        <div class="graft-scale" aria-hidden="true">
          {chart.ticks.map((tick) => (
            <bdi key={tick}>{chart.tick(tick)}</bdi>
          ))}
        </div>
        {/* biome-ignore lint/a11y: the probe inside does by keyboard what this does by pointer */}
        <div
          ref={area}
          class="graft-plot-area"
          data-opens={!!chart.opener(chart.drawn[cursor.series], cursor.point) || undefined}
          onPointerMove={(event) => cursor.moveTo(...under(event))}
          onPointerLeave={cursor.hide}
          onClick={(event) => cursor.open(...under(event))}
        >
          {chart.unknown?.map(({ from, to }) => (
            <div
              key={from}
              class="graft-no-history"
              style={{ insetInlineStart: percent(from), inlineSize: percent(to - from) }}
            >
              <span>{t("No history")}</span>
            </div>
          ))}
          {chart.ticks.map((tick) => (
            <hr key={tick} role="none" data-zero={tick === 0} style={{ insetBlockEnd: percent(chart.level(tick)) }} />
          ))}
          {children(cursor, width)}
          <Probe chart={chart} cursor={cursor} />
          <Tooltip chart={chart} cursor={cursor} style={{ [side]: percent(beside) }} />
        </div>
        <Axis chart={axis} width={width} />
      </div>
      <Unplaced chart={chart} />
    </>
  );
}

export function nearest<T>(items: T[], distance: (item: T) => number): number {
  const distances = items.map(distance);
  return distances.indexOf(Math.min(...distances));
}

/** The figures of rows with no date or number, which the axis has no place for. */
function Unplaced({ chart }: { chart: Chart }) {
  const point = chart.points.findIndex(({ at }) => at === null);
  const held = chart.drawn.filter(({ cells }) => cells[point]?.value);
  if (held.length === 0) return null;
  return (
    <p class="graft-note">
      {t("Not drawn, because {field} is missing:", { field: labelOf(chart.x) })}
      {held.map((series) => {
        const open = chart.opener(series, point);
        return (
          <PlainButton key={series.key} disabled={!open} onClick={open}>
            {reading(chart, series, point)}
          </PlainButton>
        );
      })}
    </p>
  );
}

const CHARACTER_PX = 6.5;
const LABEL_GAP_PX = 14;
/** Longer names are cut short before their neighbours are left out. */
const LONGEST_NAME = 8;

/** Names as many points as there is room for. A year is written under the first date that has it. */
function Axis({ chart, width }: { chart: Chart; width: number }) {
  const format = useFormat();
  const placed = chart.points.filter(({ at }) => at !== null);
  const texts = placed.map((point) => axisLabel(format, chart, point));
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

function axisLabel(format: Format, chart: Chart, point: Point): [string, string?] {
  const { kind, unit } = chart.x;
  if (chart.range_field) {
    const plain = withoutUnit(chart.range_field);
    const unitName = format.number(5, chart.range_field.format).replace(format.number(5, plain.format), "");
    return [rangeName(format, point, plain), unitName.trim()];
  }
  if (
    typeof point.value !== "string" ||
    (kind !== "date" && kind !== "time") ||
    unit === "year" ||
    unit === "quarter"
  ) {
    return [chart.pointName(point)];
  }
  const day = format.custom(point.value, { month: "short", day: unit === "month" ? undefined : "numeric" });
  return [day, kind === "time" ? format.time(point.value) : format.date(point.value, "year")];
}
