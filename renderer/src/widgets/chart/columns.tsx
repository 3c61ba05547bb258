import type { Series } from "../../generated/widget";
import { percent } from "./ink";
import type { Chart } from "./model";
import { captionOf, reach, shiftOf } from "./model";
import { Plot } from "./plot";

/** The share of its band that a point's columns take, and the share of the plot that one column may. */
const FILLED = 0.76;
const WIDEST = 0.12;
const CHARACTER_PX = 7.5;

/** Upright bars, over dates or numbers. */
export function Columns({ chart }: { chart: Chart }) {
  // A forecast has the colour of the figures that it continues, and stands in their place.
  const places = [...new Set(chart.drawn.map(({ colour }) => (chart.stacked ? 0 : colour)))];
  const size = Math.min((chart.band * FILLED) / Math.max(places.length, 1), WIDEST);
  const start = (series: Series, point: number) =>
    (chart.points[point]?.at ?? 0) + (Math.max(places.indexOf(series.colour), 0) - places.length / 2) * size;
  const distance = (series: Series, point: number, x: number, y: number) => {
    const [low, high] = reach(chart, series, point);
    return chart.stacked ? Math.max(low - y, y - high, 0) : Math.abs(start(series, point) + size / 2 - x);
  };
  const band = (point: number) => ({
    insetInlineStart: percent((chart.points[point]?.at ?? -1) - chart.band / 2),
    inlineSize: percent(chart.band),
  });
  const placed = chart.points.flatMap(({ at }, point) => (at === null ? [] : [point]));
  const target = chart.shown.find(({ role }) => role === "target");
  return (
    <Plot chart={chart} distance={distance}>
      {(cursor, width) => {
        const room = ((places.length > 1 ? size : chart.band) * width) / CHARACTER_PX;
        const fits = (point: number) => chart.drawn.every((series) => captionOf(chart, series, point).length <= room);
        const captioned = room >= 2 && placed.every(fits);
        return (
          <>
            {cursor.visible && placed.includes(cursor.point) && (
              <span class="graft-band graft-on-screen" style={band(cursor.point)} />
            )}
            {chart.drawn.map((series) =>
              placed.map((point) => (
                <Column key={point} {...{ chart, series, point, size, captioned }} start={start(series, point)} />
              )),
            )}
            {placed.map((point) => {
              const value = target?.cells[point]?.value ?? null;
              const insetBlockEnd = percent(chart.level(value ?? 0));
              return (
                value !== null && <span key={point} class="graft-target" style={{ ...band(point), insetBlockEnd }} />
              );
            })}
          </>
        );
      }}
    </Plot>
  );
}

interface ColumnProps {
  chart: Chart;
  series: Series;
  point: number;
  start: number;
  size: number;
  captioned: boolean;
}

function Column({ chart, series, point, start, size, captioned }: ColumnProps) {
  const cell = series.cells[point];
  if (!cell || cell.value === null) return null;
  const [low, high] = reach(chart, series, point);
  const box = {
    insetInlineStart: percent(start),
    inlineSize: percent(size),
    insetBlockEnd: percent(low),
    blockSize: percent(high - low),
  };
  const shift = shiftOf(chart, series, point);
  return (
    <>
      <span
        class="graft-column"
        data-role={series.role}
        data-zero={cell.value === 0 || undefined}
        data-dimmed={chart.isDimmed(series, cell) || undefined}
        style={{ ...chart.ink(series, cell), ...box }}
      >
        {captioned && <bdi aria-hidden="true">{captionOf(chart, series, point)}</bdi>}
      </span>
      {shift && (
        <span
          class="graft-shift"
          data-less={shift.now < shift.was}
          style={{
            ...chart.ink(series, cell),
            ...box,
            insetBlockEnd: percent(shift.low),
            blockSize: percent(shift.high - shift.low),
          }}
        />
      )}
    </>
  );
}
