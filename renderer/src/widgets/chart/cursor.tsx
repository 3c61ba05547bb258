import type { CSSProperties, RefObject } from "preact";
import { useRef, useState } from "preact/hooks";
import { useFormat } from "../../format";
import type { Series } from "../../generated/widget";
import { t } from "../../i18n";
import { Delta } from "../../parts";
import { arrowOf } from "../direction";
import { Swatch } from "./legend";
import type { Chart } from "./model";

/** The figure that the pointer or the keyboard is on: a point, and a place among the series drawn. */
export interface Cursor {
  point: number;
  series: number;
  visible: boolean;
  probe: RefObject<HTMLDivElement | null>;
  moveTo(point: number, series: number): void;
  hide(): void;
  /** Opens the rows behind a figure. */
  open(point: number, series: number): void;
}

export function useCursor(chart: Chart): Cursor {
  const [at, setAt] = useState({ point: 0, series: 0, visible: false });
  const probe = useRef<HTMLDivElement>(null);
  const point = within(at.point, chart.points.length);
  const series = within(at.series, chart.drawn.length);
  return {
    point,
    series,
    visible: at.visible,
    probe,
    moveTo(toPoint, toSeries) {
      if (!at.visible || toPoint !== point || toSeries !== series) {
        setAt({ point: toPoint, series: toSeries, visible: true });
      }
    },
    hide: () => setAt((last) => ({ ...last, visible: false })),
    open(toPoint, toSeries) {
      probe.current?.focus({ preventScroll: true, focusVisible: false });
      setAt({ point: toPoint, series: toSeries, visible: true });
      chart.opener(chart.drawn[toSeries], toPoint)?.();
    },
  };
}

function within(index: number, count: number): number {
  return Math.max(Math.min(index, count - 1), 0);
}

interface Props {
  chart: Chart;
  cursor: Cursor;
}

/** The chart's one tab stop. Arrows walk along the points and across the series, and Enter opens the rows. */
export function Probe({ chart, cursor }: Props) {
  const { rtl } = useFormat();
  const { point, series } = cursor;
  const onKeyDown = (event: KeyboardEvent) => {
    const { along: sideways, down } = arrowOf(event, rtl);
    const [along, across] = chart.horizontal ? [down, sideways] : [sideways, -down];
    if (along || across) cursor.moveTo(point + along, series + across);
    else if (event.key === "Home") cursor.moveTo(0, series);
    else if (event.key === "End") cursor.moveTo(chart.points.length - 1, series);
    else if (event.key === "Enter" || event.key === " ") cursor.open(point, series);
    else if (event.key === "Escape") cursor.hide();
    else return;
    event.preventDefault();
  };
  return (
    <div
      ref={cursor.probe}
      class="graft-probe"
      role="slider"
      tabIndex={0}
      aria-label={chart.title}
      aria-orientation={chart.horizontal ? "vertical" : "horizontal"}
      aria-valuemin={1}
      aria-valuemax={chart.points.length}
      aria-valuenow={point + 1}
      aria-valuetext={spoken(chart, cursor)}
      onFocus={() => cursor.moveTo(point, series)}
      onBlur={cursor.hide}
      onKeyDown={onKeyDown}
    />
  );
}

function spoken(chart: Chart, cursor: Cursor): string {
  const point = chart.points[cursor.point];
  const said = chart.shown.filter((series) => series === chart.drawn[cursor.series] || series.role === "target");
  return [point && chart.pointName(point), ...said.map((series) => reading(chart, series, cursor.point))].join(", ");
}

export function reading(chart: Chart, series: Series, point: number): string {
  const was = chart.was(series, point);
  const present = was === undefined ? "" : ` (${t("At present:")} ${chart.figure(series, was)})`;
  return `${chart.seriesName(series)}: ${chart.figure(series, series.cells[point]?.value)}${present}`;
}

/** Every figure at the cursor's point. */
export function Tooltip({ chart, cursor, style }: Props & { style?: CSSProperties }) {
  const point = chart.points[cursor.point];
  const current = chart.drawn[cursor.series];
  if (!cursor.visible || !point || !current) return null;
  const listed = chart.shown.filter((series) => series === current || series.cells[cursor.point]?.value !== null);
  return (
    <div class="graft-tooltip graft-on-screen" style={style} aria-hidden="true">
      <strong dir="auto">{chart.pointName(point)}</strong>
      {listed.map((series) => (
        <p key={series.key} data-current={series === current || undefined}>
          <Swatch chart={chart} series={series} cell={series.cells[cursor.point]} />
          <bdi>{chart.seriesName(series)}</bdi>
          <span>
            <Delta
              now={series.cells[cursor.point]?.value ?? 0}
              was={chart.was(series, cursor.point)}
              format={series.field.format}
            />{" "}
            <bdi>{chart.figure(series, series.cells[cursor.point]?.value)}</bdi>
          </span>
        </p>
      ))}
      {point.total !== undefined && (
        <p class="graft-tooltip-total">
          <bdi>{t("Total")}</bdi>
          <span>
            <bdi>{chart.figure(current, point.total)}</bdi>
          </span>
        </p>
      )}
    </div>
  );
}
