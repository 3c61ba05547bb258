import "./timeline.css";

import { useRef } from "preact/hooks";
import { useFormat } from "../format";
import type { TimelineBody } from "../generated/widget";
import { t } from "../i18n";
import { Pager } from "../parts";
import { GroupToggle } from "./group-toggle";
import { dayOf } from "./placed/days";
import { useSchedule } from "./placed/schedule";
import { WindowBar } from "./placed/window-bar";
import type { WidgetProps } from "./props";
import { sectionsOf } from "./sections";
import { TimelineRow } from "./timeline-row";
import { Ruler, scaleOf } from "./timeline-scale";

export function Timeline(props: WidgetProps<TimelineBody>) {
  const { widget } = props;
  const { window: shown, table } = widget.body;
  const format = useFormat();
  const root = useRef<HTMLDivElement>(null);
  const schedule = useSchedule(widget, root);
  const scale = scaleOf(dayOf(shown.from), dayOf(shown.to));
  const sections = sectionsOf(widget, table);
  // Every line is as high as the next, a group's heading too, so an arrow's length is a count of lines.
  const lines = sections.flatMap(({ group, rows }) => (group ? [-1, ...rows] : rows));
  const zooms = { all: t("All"), day: t("Days"), week: t("Weeks"), month: t("Months"), year: t("Years") };
  return (
    <div ref={root} class="graft-timeline">
      <WindowBar
        {...props}
        window={shown}
        title={`${format.date(shown.from)} – ${format.date(shown.to)}`}
        zooms={zooms}
        whole={shown.zoom === "all"}
        today={format.today}
      />
      <table aria-label={widget.title}>
        <thead>
          <tr>
            <td />
            <td>
              <Ruler body={widget.body} scale={scale} />
            </td>
          </tr>
        </thead>
        {sections.map(({ group, rows }) => (
          <tbody key={group?.key}>
            {group && (
              <tr class="graft-timeline-group">
                <th scope="rowgroup" colSpan={2}>
                  <GroupToggle {...props} widget={{ ...widget, body: table }} group={group} />
                </th>
              </tr>
            )}
            {rows.map((index) => (
              <TimelineRow key={widget.marks?.[index]?.key} {...props} {...{ schedule, scale, lines, index }} />
            ))}
          </tbody>
        ))}
      </table>
      <Pager {...props} lines={table.lines} />
      <p class="graft-unseen" role="status">
        {schedule.said}
      </p>
    </div>
  );
}
