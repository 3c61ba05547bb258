import type { Series } from "../../generated/widget";
import type { Chart } from "./model";

/** The levels between which a bar lies, the lower first. */
export function reach(chart: Chart, series: Series, point: number): [number, number] {
  const { base = 0, value = 0 } = series.cells[point] ?? {};
  const ends = [chart.level(base), chart.level(base + (value ?? 0))];
  return [Math.min(...ends), Math.max(...ends)];
}

/** What is written past a bar's upper end: its figure, or on the last bar of a stack, the total. */
export function captionOf(chart: Chart, series: Series, point: number): string {
  const value = series.cells[point]?.value ?? null;
  if (value === null) return "";
  const isKnown = (other: Series) => other.role === "figures" && other.cells[point]?.value !== null;
  if (series.role === "forecast") return chart.drawn.some(isKnown) ? "" : chart.figure(series, value);
  if (!chart.stacked) return chart.figure(series, value);
  const top = (other: Series) => reach(chart, other, point)[1];
  const highest = chart.drawn.filter(isKnown).reduce((best, other) => (top(other) > top(best) ? other : best));
  return series === highest ? chart.figure(series, chart.points[point]?.total) : "";
}
