import type { Cell, ChartBody, Series } from "../../generated/widget";
import { PlainButton, toggled } from "../../parts";
import type { WidgetProps } from "../props";
import type { Chart } from "./model";

/** Names the series, and switches them off and on. One series alone needs none, unless only this would name it. */
export function Legend({ chart, widget, state, setState, readOnly }: WidgetProps<ChartBody> & { chart: Chart }) {
  const [first] = chart.series;
  if (chart.series.length === 1 && widget.title && !chart.series_field && !first?.off) return null;
  return (
    <ul class="graft-legend">
      {chart.series.map((series) => (
        <li key={series.key}>
          <PlainButton
            aria-pressed={!series.off}
            disabled={readOnly}
            onClick={() => setState(toggled(state, series.key))}
          >
            <Swatch chart={chart} series={series} />
            <bdi>{chart.seriesName(series)}</bdi>
          </PlainButton>
        </li>
      ))}
    </ul>
  );
}

export function Swatch({ chart, series, cell }: { chart: Chart; series: Series; cell?: Cell }) {
  return <span class="graft-swatch" data-role={series.role} style={chart.ink(series, cell)} />;
}
