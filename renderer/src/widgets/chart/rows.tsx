import "./chart.css";
import "./rows.css";

import type { Point, Series } from "../../generated/widget";
import { Delta, Link } from "../../parts";
import { type Cursor, Probe, Tooltip, useCursor } from "./cursor";
import { percent } from "./ink";
import type { Chart } from "./model";
import { captionOf, reach, shiftOf } from "./model";

/** Bars that lie beside their names. */
export function Rows({ chart }: { chart: Chart }) {
  const cursor = useCursor(chart);
  // A draft's difference stands after the caption, and is about as long.
  const room = (series: Series, i: number) =>
    captionOf(chart, series, i).length * (shiftOf(chart, series, i) ? 2.5 : 1);
  const captions = chart.points.flatMap((_, i) => chart.drawn.map((series) => room(series, i)));
  return (
    <div class="graft-bars" style={{ "--caption": `${Math.max(...captions, 1) + 1}ch` }} onPointerLeave={cursor.hide}>
      <div class="graft-bars-scale" style={{ gridRow: `1 / span ${chart.points.length}` }} aria-hidden="true">
        {chart.ticks.map((tick) => (
          <span key={tick} data-zero={tick === 0} style={{ insetInlineStart: percent(chart.level(tick)) }}>
            <bdi>{chart.tick(tick)}</bdi>
          </span>
        ))}
      </div>
      <Probe chart={chart} cursor={cursor} />
      {chart.points.map((point, index) => (
        <Row key={index} {...{ chart, cursor, point, index }} />
      ))}
    </div>
  );
}

interface RowProps {
  chart: Chart;
  cursor: Cursor;
  point: Point;
  index: number;
}

function Row({ chart, cursor, point, index }: RowProps) {
  const current = cursor.visible && cursor.point === index;
  const target = chart.shown.find(({ role }) => role === "target")?.cells[index]?.value ?? null;
  const seriesUnder = ({ target: under }: Event) => {
    const place = (under as Element).closest<HTMLElement>("[data-series]")?.dataset.series;
    const firstHeld = chart.drawn.findIndex(({ cells }) => cells[index]?.value !== null);
    return Number(place ?? firstHeld);
  };
  // Where colour tells the series apart, the name carries the row's tone.
  const tone = chart.drawn.length > 1 && !chart.series_field ? chart.drawn[0]?.cells[index]?.tone : undefined;
  return (
    // biome-ignore lint/a11y: the probe does by keyboard what this does by pointer
    <div
      class="graft-bar-row"
      style={{ gridRow: String(index + 1) }}
      data-current={current || undefined}
      data-opens={chart.drawn.some((series) => chart.opener(series, index)) || undefined}
      onPointerMove={(event) => cursor.moveTo(index, seriesUnder(event))}
      onClick={(event) => (event.target as Element).closest("a") || cursor.open(index, seriesUnder(event))}
    >
      <span class="graft-bar-name graft-value" data-tone={tone}>
        <bdi>
          <Link href={point.link}>{chart.pointName(point)}</Link>
        </bdi>
      </span>
      <div class="graft-bar-track" data-stacked={chart.stacked} data-several={chart.drawn.length > 1}>
        {chart.drawn.map((series, place) => (
          <div key={series.key} data-series={chart.stacked ? undefined : place}>
            <Bar {...{ chart, series, index, place }} />
          </div>
        ))}
        {target !== null && <span class="graft-target" style={{ insetInlineStart: percent(chart.level(target)) }} />}
      </div>
      {current && <Tooltip chart={chart} cursor={cursor} />}
    </div>
  );
}

function Bar({ chart, series, index, place }: { chart: Chart; series: Series; index: number; place: number }) {
  const cell = series.cells[index];
  if (!cell || cell.value === null) return null;
  const [low, high] = reach(chart, series, index);
  const shift = shiftOf(chart, series, index);
  return (
    <>
      <span
        class="graft-bar"
        data-series={place}
        data-role={series.role}
        data-zero={cell.value === 0 || undefined}
        data-dimmed={chart.isDimmed(series, cell) || undefined}
        style={{ ...chart.ink(series, cell), insetInlineStart: percent(low), inlineSize: percent(high - low) }}
      >
        <span>
          <bdi>{captionOf(chart, series, index)}</bdi> {shift && <Delta {...shift} format={series.field.format} />}
        </span>
      </span>
      {shift && (
        <span
          class="graft-shift"
          data-less={shift.now < shift.was}
          style={{
            ...chart.ink(series, cell),
            insetInlineStart: percent(shift.low),
            inlineSize: percent(shift.high - shift.low),
          }}
        />
      )}
    </>
  );
}
