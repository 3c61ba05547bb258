import { useFormat } from "../format";
import type { Sparkline as Body } from "../generated/widget";
import { labelOf } from "../i18n";
import { Probe, useCursor } from "./chart/cursor";
import { percent } from "./chart/ink";
import { useChart } from "./chart/model";
import { nearest } from "./chart/plot";
import { shareAlong } from "./direction";
import { pathOf, runsOf } from "./line";
import type { WidgetProps } from "./props";

/** A metric's small line. Pointing at it, or walking it with the arrows, names a point, and a click opens its rows. */
export function Sparkline({ line, ...props }: WidgetProps<unknown> & { line: Body }) {
  const { rtl } = useFormat();
  const [series] = line.series;
  const title = series && labelOf(series.field);
  const drills = props.widget.drills && line.drills;
  const chart = useChart({ ...props, widget: { ...props.widget, title, drills, fields: [line.x], body: line } });
  const cursor = useCursor(chart);
  const runs = series ? runsOf(chart, series) : [];
  const stops = runs.flat();
  const marked = (cursor.visible && stops.find(({ point }) => point === cursor.point)) || stops.at(-1);
  const point = chart.points[cursor.point];
  if (!series || !marked || !point) return null;
  const under = (event: MouseEvent) => {
    const x = shareAlong(event.currentTarget as Element, event, rtl);
    return nearest(chart.points, ({ at }) => Math.abs((at ?? Infinity) - x));
  };
  return (
    // biome-ignore lint/a11y: the probe inside does by keyboard what this does by pointer
    <div
      class="graft-sparkline"
      style={chart.ink(series)}
      data-opens={!!chart.opener(series, cursor.point) || undefined}
      onPointerMove={(event) => cursor.moveTo(under(event), 0)}
      onPointerLeave={cursor.hide}
      onClick={(event) => cursor.open(under(event), 0)}
    >
      <svg class="graft-lines graft-mirrored" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
        <path class="graft-line" d={runs.map(pathOf).join("")} />
      </svg>
      <span class="graft-dot" style={{ insetInlineStart: percent(marked.x), insetBlockEnd: percent(marked.y) }} />
      <Probe chart={chart} cursor={cursor} />
      {cursor.visible && (
        <bdi class="graft-tooltip graft-on-screen" aria-hidden="true">
          {chart.pointName(point)}: <strong>{chart.figure(series, series.cells[cursor.point]?.value)}</strong>
        </bdi>
      )}
    </div>
  );
}
