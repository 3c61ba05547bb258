import "./cone.css";

import { useFormat } from "../format";
import type { ConeBody, Flag, Series } from "../generated/widget";
import { t } from "../i18n";
import { percent } from "./chart/ink";
import { Legend } from "./chart/legend";
import { type Chart, useChart } from "./chart/model";
import { Lines, pathOf, runsOf } from "./line";
import type { WidgetProps } from "./props";

/** The work finished so far, and the forecasts fanning out from today towards the goal. */
export function Cone(props: WidgetProps<ConeBody>) {
  const chart = useChart(props, ["figures", "forecast"]);
  const forecasts = chart.shown.filter(({ role }) => role === "forecast");
  const goal = chart.series.find(({ role }) => role === "target")?.cells[0]?.value ?? 0;
  return (
    <div class="graft-chart graft-cone">
      <Legend {...props} chart={chart} />
      <Lines chart={chart} filled dotted={false}>
        <svg class="graft-lines graft-mirrored" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
          {forecasts.slice(1).map((lower, i) => (
            <path key={lower.key} class="graft-fill" style={chart.ink(lower)} d={between(chart, forecasts[i], lower)} />
          ))}
        </svg>
        {props.widget.body.flags.map((flag) => (
          <DayFlag key={flag.label ?? flag.percent} chart={chart} flag={flag} goal={goal} />
        ))}
      </Lines>
    </div>
  );
}

function between(chart: Chart, upper: Series | undefined, lower: Series): string {
  const stops = (series: Series | undefined) => (series ? runsOf(chart, series).flat() : []);
  return `${pathOf([...stops(upper), ...stops(lower).reverse()])}Z`;
}

function DayFlag({ chart, flag, goal }: { chart: Chart; flag: Flag; goal: number }) {
  const format = useFormat();
  const point = chart.points[flag.point];
  const insetInlineStart = percent(point?.at ?? 0);
  if (flag.label) {
    return (
      <span class="graft-flag" data-today={flag.label === "Today"} style={{ insetInlineStart }} aria-hidden="true">
        <bdi>{t(flag.label)}</bdi>
      </span>
    );
  }
  const series = chart.shown.find(({ key }) => key === `likely_${flag.percent}`);
  if (!series) return null;
  const place = { insetInlineStart, insetBlockEnd: percent(chart.level(goal)) };
  const title = `${chart.seriesName(series)}: ${format.date(String(point?.value))}`;
  return <span class="graft-dot" data-current="true" title={title} style={{ ...chart.ink(series), ...place }} />;
}
