import type { ComponentChildren } from "preact";
import { useFormat } from "../format";
import type { Cell, ChartBody, Series } from "../generated/widget";
import { percent } from "./chart/ink";
import { Legend } from "./chart/legend";
import { type Chart, nameOf, useChart } from "./chart/model";
import { Plot } from "./chart/plot";
import type { WidgetProps } from "./props";

/** Points closer together than this get no dots. */
const DOT_ROOM_PX = 18;

/** A place on a line, in shares of the plot. */
interface Stop {
  point: number;
  cell: Cell;
  x: number;
  y: number;
  base: number;
}

/** Lines, or with the type area, lines filled down to zero or to the one below. */
export function Line(props: WidgetProps<ChartBody>) {
  const chart = useChart(props);
  const format = useFormat();
  const { panels, panel_field } = chart;
  const lines = (part: Chart) => <Lines chart={part} filled={props.widget.type === "area"} dotted={!chart.stacked} />;
  return (
    <div class="graft-chart">
      <Legend {...props} chart={inPanel(chart, 0, chart.title)} />
      {panels && panel_field ? (
        <div class="graft-chart-panels">
          {panels.map((panel, i) => {
            const name = nameOf(format, panel, panel_field);
            return (
              <figure key={name}>
                <figcaption dir="auto">{name}</figcaption>
                {lines(inPanel(chart, i, name))}
              </figure>
            );
          })}
        </div>
      ) : (
        lines(chart)
      )}
    </div>
  );
}

function inPanel(chart: Chart, panel: number, title: string): Chart {
  const own = (all: Series[]) => all.filter((series) => (series.panel ?? 0) === panel);
  return { ...chart, title, series: own(chart.series), shown: own(chart.shown), drawn: own(chart.drawn) };
}

interface LinesProps {
  chart: Chart;
  filled: boolean;
  /** Each figure gets a dot, where there is room. */
  dotted: boolean;
  /** Drawn under the lines. */
  children?: ComponentChildren;
}

export function Lines({ chart, filled, dotted, children }: LinesProps) {
  const lines = chart.shown.map((series) => ({ series, runs: runsOf(chart, series) }));
  const distance = (series: Series, point: number, _: number, y: number) => {
    const { base = 0, value } = series.cells[point] ?? {};
    const top = chart.level(base + (value ?? 0));
    return chart.stacked && (y - top) * (y - chart.level(base)) < 0 ? 0 : Math.abs(top - y);
  };
  return (
    <Plot chart={chart} distance={distance}>
      {(cursor, width) => {
        const at = cursor.visible ? (chart.points[cursor.point]?.at ?? null) : null;
        const roomy = dotted && width / chart.points.length >= DOT_ROOM_PX;
        return (
          <>
            {children}
            {at !== null && <span class="graft-rule graft-on-screen" style={{ insetInlineStart: percent(at) }} />}
            <svg class="graft-lines graft-mirrored" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
              {lines.map(({ series, runs }) => (
                <g key={series.key} data-role={series.role} data-stacked={chart.stacked} style={chart.ink(series)}>
                  {filled && series.role === "figures" && <path class="graft-fill" d={runs.map(area).join("")} />}
                  <PresentLine {...{ chart, series, runs }} />
                  <path class="graft-line" d={runs.map(pathOf).join("")} />
                </g>
              ))}
            </svg>
            {lines.map(({ series, runs }) =>
              runs.map((run) => {
                const always = run.length === 1 || (roomy && series.role === "figures");
                const on = (stop: Stop) => at === stop.x && series.role !== "target";
                const dots = run.filter((stop) => always || on(stop) || (stop.cell.tone && !series.tone));
                return dots.map((stop) => <Dot key={stop.point} {...{ chart, series, stop }} current={on(stop)} />);
              }),
            )}
          </>
        );
      }}
    </Plot>
  );
}

/** Where a line runs at present, if a draft moves it. Of a stack, that is the top one's. */
function PresentLine({ chart, series, runs }: { chart: Chart; series: Series; runs: Stop[][] }) {
  if (chart.stacked && series !== chart.drawn.at(-1)) return null;
  const was = ({ point }: Stop) => chart.was(chart.stacked ? undefined : series, point);
  if (!runs.flat().some((stop) => was(stop) !== undefined)) return null;
  const atPresent = (stop: Stop) => {
    const value = was(stop);
    return value === undefined ? stop : { ...stop, y: Math.min(Math.max(chart.level(value), 0), 1) };
  };
  return <path class="graft-line-was" d={runs.map((run) => pathOf(run.map(atPresent))).join("")} />;
}

function Dot({ chart, series, stop, current }: { chart: Chart; series: Series; stop: Stop; current: boolean }) {
  const place = { insetInlineStart: percent(stop.x), insetBlockEnd: percent(stop.y) };
  return <span class="graft-dot" data-current={current} style={{ ...chart.ink(series, stop.cell), ...place }} />;
}

/** Splits a series where a value is missing. It passes over a point at which it has no row, or in a stack, thins to nothing. */
export function runsOf(chart: Chart, series: Series): Stop[][] {
  const runs: Stop[][] = [[]];
  series.cells.forEach((cell, point) => {
    const x = chart.points[point]?.at ?? null;
    const unknown = chart.points[point]?.unknown && series.role === "figures";
    const value = cell.value ?? (chart.stacked && series.role === "figures" && !cell.key && !unknown ? 0 : null);
    const { base = 0 } = cell;
    if (x !== null && value !== null) {
      runs.at(-1)?.push({ point, cell, x, y: chart.level(base + value), base: chart.level(base) });
    } else if (cell.key || unknown) runs.push([]);
  });
  return runs.filter((run) => run.length > 0);
}

export function pathOf(run: Stop[]): string {
  return `M${run.map(({ x, y }) => `${x} ${1 - y}`).join("L")}`;
}

function area(run: Stop[]): string {
  return `${pathOf([...run, ...run.map((stop) => ({ ...stop, y: stop.base })).reverse()])}Z`;
}
