import { type Format, missing, useFormat } from "../../format";
import type { Field } from "../../generated/view";
import type { Cell, ChartBody, Point, Role, Series } from "../../generated/widget";
import { labelOf } from "../../i18n";
import { drilled, drillKey } from "../../parts";
import type { WidgetProps } from "../props";
import { ink } from "./ink";

/** A chart's body, with the ways to name, colour and place its parts. */
export interface Chart extends ChartBody {
  title: string;
  x: Field;
  /** The series that are on, and those of them that are not the target. */
  shown: Series[];
  drawn: Series[];
  /** Where a value lies on the scale, from 0 to 1. */
  level(value: number): number;
  pointName(point: Point): string;
  seriesName(series: Series): string;
  figure(series: Series, value: number | null | undefined): string;
  tick(value: number): string;
  ink(series: Series, cell?: Cell): Record<string, string>;
  /** The present figure of a series, or without one of the whole stack, where a draft changes it. */
  was(series: Series | undefined, point: number): number | undefined;
  /** Whether the rows behind another figure are open. */
  isDimmed(series: Series, cell: Cell): boolean;
  /** Gives what opens the rows behind a figure, if it has any. */
  opener(series: Series | undefined, point: number): (() => void) | undefined;
}

/** Only the series of the roles in opening have rows behind their figures. */
export function useChart({ widget, state, setState }: WidgetProps<ChartBody>, opening: Role[] = ["figures"]): Chart {
  const format = useFormat();
  const { body } = widget;
  const x = widget.fields[0] as Field;
  const { ticks = body.ticks, figures = [] } = widget.difference ?? {};
  const present = new Map(figures.map(({ series, point, value }) => [`${series} ${point}`, value]));
  const [low = 0, high = 1] = [ticks[0], ticks.at(-1)];
  const shown = body.series.filter(({ off }) => !off);
  const alone = body.series.filter(({ role }) => role === "figures").length === 1;
  const keyOf = (series: Series, cell: Cell) => drillKey(series.field.name, cell.key ?? "");
  return {
    ...body,
    ticks,
    title: widget.title ?? labelOf(x),
    x,
    shown,
    drawn: shown.filter(({ role }) => role !== "target"),
    level: (value) => (value - low) / (high - low),
    pointName: (point) => (body.range_field ? rangeName(format, point, body.range_field) : nameOf(format, point, x)),
    seriesName: (series) => (series.role === "target" ? labelOf(series.field) : seriesName(format, series, body)),
    figure: (series, value) => format.value(value, series.field) || "–",
    tick: (value) => tickText(format, value, { ...body, ticks }),
    ink: (series, cell) => ink(series.colour, series.tone ?? (alone ? cell?.tone : undefined)),
    was: (series, point) => present.get(`${series ? body.series.indexOf(series) : -1} ${point}`),
    isDimmed: (series, cell) => !!widget.drill && state.drill !== keyOf(series, cell),
    opener(series, point) {
      const cell = series?.cells[point];
      if (!widget.drills || !series || !opening.includes(series.role)) return undefined;
      if (!cell?.key || cell.value === null) return undefined;
      return () => setState(drilled(state, keyOf(series, cell)));
    },
  };
}

/** Names a lane, a point or a series by its value. "Yes" alone would not say what is so. */
export function nameOf(format: Format, named: { value?: unknown; label?: string }, field: Field): string {
  const name = named.label ?? (format.value(named.value, field) || missing(field));
  return field.kind === "bool" ? `${labelOf(field)}: ${name}` : name;
}

/** A unit is written once, at the end. */
export function rangeName(format: Format, point: Point, field: Field): string {
  if (point.until === undefined) return nameOf(format, point, field);
  const from = Number(point.value);
  const start = format.number(from, withoutUnit(field).format);
  return [start, format.number(point.until, field.format)].join(from < 0 ? " – " : "–");
}

export function withoutUnit(field: Field): Field {
  return field.format === "days" || field.format === "hours" ? { ...field, format: "" } : field;
}

function seriesName(format: Format, series: Series, { series_field: field }: ChartBody): string {
  return field ? nameOf(format, series, field) : labelOf(series.field);
}

function tickText(format: Format, value: number, { format: style = "", ticks }: ChartBody): string {
  const large = ticks.some((tick) => Math.abs(tick) >= 10_000);
  const notation = large ? "compact" : "standard";
  const currency = style.startsWith("money:") ? style.slice("money:".length) : undefined;
  if (!currency && !["", "number", "integer"].includes(style)) return format.number(value, style);
  const options = {
    style: currency ? "currency" : "decimal",
    currency,
    notation,
    maximumSignificantDigits: 6,
  } as const;
  return value.toLocaleString(format.locale, options);
}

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

/** How a draft changes the figure in a bar's caption: that figure with the draft and at present, and the levels between them. */
export function shiftOf(chart: Chart, series: Series, point: number) {
  const was = chart.was(chart.stacked ? undefined : series, point);
  const now = chart.stacked ? chart.points[point]?.total : series.cells[point]?.value;
  if (was === undefined || typeof now !== "number" || !captionOf(chart, series, point)) return undefined;
  const levels = [was, now].map((value) => Math.min(Math.max(chart.level(value), 0), 1));
  return { now, was, low: Math.min(...levels), high: Math.max(...levels) };
}
