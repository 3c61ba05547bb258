import "./scatter.css";

import { useMemo } from "preact/hooks";
import { type Format, useFormat } from "../format";
import type { Field } from "../generated/view";
import type { Dot, Level, Point, ScatterBody, Series } from "../generated/widget";
import { labelOf, plural, t } from "../i18n";
import { drilled, drillKey, PlainButton } from "../parts";
import { ink, percent } from "./chart/ink";
import { Legend } from "./chart/legend";
import { type Chart, useChart } from "./chart/model";
import { nearest, Plot } from "./chart/plot";
import type { WidgetProps } from "./props";

type Props = WidgetProps<ScatterBody>;

/** Lines closer together than this share of the plot have no room for a name each. */
const LEVEL_ROOM = 0.08;

export function Scatter(props: Props) {
  const { widget, state } = props;
  const frame = useChart(props);
  const dots = useMemo(() => widget.body.dots.filter(({ at }) => at !== null), [widget.body]);
  const chart = useDots(props, frame, dots);
  const paths = useMemo(() => dotPaths(props, frame, dots), [dots]);
  const opened = widget.drill ? dots.find((dot) => keyOf(props, dot) === state.drill) : undefined;
  // The axis of times is marked in days.
  const axis = frame.x.kind === "time" ? { ...frame, x: { ...frame.x, kind: "date" } } : frame;
  const pointAt = (x: number, y: number, shape: number) =>
    nearest(dots, ({ at, value }) => Math.hypot(((at ?? 0) - x) * shape, frame.level(value) - y));
  return (
    <div class="graft-chart">
      {frame.series_field && <Legend {...props} chart={frame} />}
      <LevelList {...props} />
      <Plot chart={chart} axis={axis} pointAt={pointAt} distance={() => 0}>
        {(cursor) => (
          <>
            <LevelLines levels={widget.body.levels} chart={frame} />
            <svg class="graft-lines graft-mirrored" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
              {paths}
            </svg>
            <Ring chart={frame} dot={opened} />
            <Ring chart={frame} dot={cursor.visible ? dots[cursor.point] : undefined} />
          </>
        )}
      </Plot>
      <Undrawn {...props} />
    </div>
  );
}

function keyOf({ widget }: Props, dot: Dot): string {
  return drillKey("", widget.marks?.[dot.row]?.key ?? "");
}

function inkOf({ widget }: Props, dot: Dot): Record<string, string> {
  return ink(widget.body.series[dot.series]?.colour ?? 0, widget.marks?.[dot.row]?.tone);
}

/** The chart as the cursor sees it: one series, with a point for each dot. */
function useDots(props: Props, frame: Chart, dots: Dot[]): Chart {
  const { widget, state, setState } = props;
  const format = useFormat();
  const cells = dots.map(({ value }, i) => ({ value, key: String(i) }));
  const series: Series[] = [{ key: "", role: "figures", field: widget.fields[1] as Field, colour: 0, cells }];
  const pointName = ({ value }: Point) => {
    const dot = dots[Number(value)] as Dot;
    const name = (field?: Field) => field && format.label(widget.rows[dot.row], widget.marks?.[dot.row], field);
    const label = widget.fields.find((field) => field.name === widget.body.label);
    const what = dot.count > 1 ? plural(dot.count, "{n} row", "{n} rows") : name(label);
    return [what, name(frame.x), name(frame.series_field)].filter(Boolean).join(" · ");
  };
  return {
    ...frame,
    band: 0.02,
    points: dots.map(({ at }, value) => ({ at, value })),
    shown: series,
    drawn: series,
    pointName,
    seriesName: ({ field }) => labelOf(field),
    ink: (_, cell) => inkOf(props, dots[Number(cell?.key ?? 0)] as Dot),
    opener(_, point) {
      const dot = dots[point];
      return widget.drills && dot ? () => setState(drilled(state, keyOf(props, dot))) : undefined;
    },
  };
}

/** Dots of one colour and size are the round ends of one path, so that thousands stay quick to draw. */
function dotPaths(props: Props, chart: Chart, dots: Dot[]) {
  const paths = new Map<string, string>();
  for (const dot of dots) {
    const size = Math.min(6 + Math.round(2 * Math.sqrt(dot.count)), 18);
    const style = JSON.stringify({ ...inkOf(props, dot), strokeWidth: `${size}px` });
    paths.set(style, `${paths.get(style) ?? ""}M${dot.at} ${1 - chart.level(dot.value)}h0.00001`);
  }
  return [...paths].map(([style, d]) => <path key={style} class="graft-dots" d={d} style={JSON.parse(style)} />);
}

function Ring({ chart, dot }: { chart: Chart; dot: Dot | undefined }) {
  if (!dot) return null;
  const place = { insetInlineStart: percent(dot.at ?? 0), insetBlockEnd: percent(chart.level(dot.value)) };
  return <span class="graft-ring graft-on-screen" style={place} />;
}

function levelName(format: Format, level: Level): string {
  return level.percent === undefined ? labelOf(level.field) : format.number(level.percent / 100, "percent");
}

function LevelLines({ levels, chart }: { levels: Level[]; chart: Chart }) {
  const format = useFormat();
  const heights = levels.map(({ value }) => chart.level(value));
  return (
    <>
      {levels.map((level, i) => {
        const height = heights[i] ?? 0;
        const crowded = heights.some((other, j) => (other - height || j - i) > 0 && other - height < LEVEL_ROOM);
        return (
          <span key={i} class="graft-target graft-level" style={{ insetBlockEnd: percent(height) }} aria-hidden="true">
            {!crowded && (
              <bdi>
                {level.percent === undefined ? format.number(level.value, chart.format) : levelName(format, level)}
              </bdi>
            )}
          </span>
        );
      })}
    </>
  );
}

/** Gives each line's value, and opens the rows above it. */
function LevelList({ widget, state, setState }: Props) {
  const format = useFormat();
  if (widget.body.levels.length === 0) return null;
  return (
    <ul class="graft-legend graft-levels">
      {widget.body.levels.map((level) => {
        const key = drillKey(level.field.name);
        return (
          <li key={key}>
            <PlainButton
              disabled={!widget.drills}
              title={t("Show the rows above this line")}
              aria-expanded={state.drill === key}
              onClick={() => setState(drilled(state, key))}
            >
              <span class="graft-swatch" data-role="target" />
              <bdi>{levelName(format, level)}</bdi> <strong>{format.number(level.value, widget.body.format)}</strong>
            </PlainButton>
          </li>
        );
      })}
    </ul>
  );
}

function Undrawn(props: Props) {
  const { widget, state, setState } = props;
  const dot = widget.body.dots.at(-1);
  if (!dot || dot.at !== null) return null;
  const field = widget.fields.slice(0, 2).map(labelOf).join(" / ");
  return (
    <p class="graft-note">
      {t("Not drawn, because {field} is missing:", { field })}
      <PlainButton disabled={!widget.drills} onClick={() => setState(drilled(state, keyOf(props, dot)))}>
        {plural(dot.count, "{n} row", "{n} rows")}
      </PlainButton>
    </p>
  );
}
