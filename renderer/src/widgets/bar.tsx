import type { ChartBody } from "../generated/widget";
import { Pager } from "../parts";
import { Columns } from "./chart/columns";
import { Legend } from "./chart/legend";
import { useChart } from "./chart/model";
import { Rows } from "./chart/rows";
import type { WidgetProps } from "./props";

export function Bar(props: WidgetProps<ChartBody>) {
  const chart = useChart(props);
  return (
    <div class="graft-chart">
      <Legend {...props} chart={chart} />
      {chart.horizontal ? <Rows chart={chart} /> : <Columns chart={chart} />}
      <Pager {...props} lines={chart.lines} />
    </div>
  );
}
