import "./timeline.css";

import { useRef } from "preact/hooks";
import { useFormat } from "../format";
import type { TimelineBody } from "../generated/widget";
import { labelOf, t } from "../i18n";
import { Icon, isBlank, Pager, ToolButton } from "../parts";
import { ink, percent } from "./chart/ink";
import { shareAlong } from "./direction";
import { dateOf, dayOf, daysText } from "./placed/days";
import { type Step, TileTools } from "./placed/drag";
import { Details, fieldNamed, Name, rowSummary } from "./placed/face";
import { Handles } from "./placed/handles";
import { type Item, type Part, type Schedule, useSchedule } from "./placed/schedule";
import { WindowBar } from "./placed/window-bar";
import type { WidgetProps } from "./props";
import { GroupToggle, sectionsOf } from "./sections";
import { Backdrop, Ruler, type Scale, scaleOf } from "./timeline-scale";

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

interface Props extends WidgetProps<TimelineBody> {
  schedule: Schedule;
  scale: Scale;
  /** The row that each line holds. */
  lines: number[];
  index: number;
}

function TimelineRow(props: Props) {
  const { widget, schedule, scale, lines, index } = props;
  const { after = "", links } = widget.body;
  const format = useFormat();
  const track = useRef<HTMLTableCellElement>(null);
  const [row, item] = [widget.rows[index], schedule.items[index]];
  const when = item ? daysText(format, item.first, item.last) : t("No dates");
  const needs = isBlank(row?.[after]) ? "" : `${labelOf(fieldNamed(widget, after))}: ${format.value(row?.[after])}`;
  const onPress = (press: PointerEvent, part: Part) =>
    item &&
    schedule.drag(press, item, part, (event) => {
      const share = track.current ? shareAlong(track.current, event, format.rtl) : 0;
      return Math.min(Math.max(share, 0), 1) * (scale.to + 1 - scale.from);
    });
  const hint = t("Arrow keys move it; with Shift they move its end.");
  const onStep = ({ along, down, shift }: Step) =>
    item && schedule.step(item, shift || !item.can.whole ? "end" : "whole", along + 7 * down);
  return (
    <tr title={[rowSummary(format, props), when, needs].join("\n").trim()}>
      <th scope="row" class="graft-tight">
        <Name widget={widget} index={index} />
        <Details widget={widget} index={index} lead={when} />
        <TileTools {...{ widget, index, hint, onStep }} movable={item?.can.whole || item?.can.end} />
      </th>
      <td ref={track}>
        <Backdrop body={widget.body} scale={scale} />
        <span class="graft-unseen">{needs}</span>
        {links.map(({ from, to }) => {
          const before = schedule.items[from];
          const drop = lines.indexOf(to) - lines.indexOf(from);
          return to === index && item && before && <Arrow key={from} {...{ before, item, scale, drop }} />;
        })}
        {item && <Span {...props} item={item} onPress={onPress} />}
      </td>
    </tr>
  );
}

/** A bar, a diamond for one date, or when it is out of view, a pointer that moves the window to it. */
function Span(props: Props & { item: Item; onPress(press: PointerEvent, part: Part): void }) {
  const { scale, item, onPress, setState, readOnly } = props;
  const format = useFormat();
  const { first, last } = item;
  if (last < scale.from || first > scale.to) {
    const side = last < scale.from ? "back" : "next";
    return (
      <ToolButton
        class="graft-beyond"
        data-side={side}
        disabled={readOnly}
        aria-label={t("Go to {date}", { date: format.date(dateOf(first)) })}
        onClick={() => setState({ anchor: dateOf(first) })}
      >
        <Icon name={side} />
      </ToolButton>
    );
  }
  const box = item.spans
    ? { insetInlineStart: percent(scale.at(first)), inlineSize: percent(scale.at(last + 1) - scale.at(first)) }
    : { insetInlineStart: percent(scale.at(first + 0.5)) };
  return (
    <span
      class={item.spans ? "graft-span" : "graft-span graft-diamond"}
      data-moved={item.moved}
      data-movable={item.can.whole}
      data-from-earlier={first < scale.from}
      data-into-later={last > scale.to}
      style={{ ...ink(0, item.mark.tone), ...box }}
      onPointerDown={(press) => onPress(press, "whole")}
    >
      <Handles item={item} from={scale.from} to={scale.to} onPress={onPress} />
    </span>
  );
}

/** Runs along from the end of what comes before, then across some lines to this row's start. */
function Arrow({ before, item, scale, drop }: { before: Item; item: Item; scale: Scale; drop: number }) {
  if (item.first < scale.from || item.first > scale.to) return null;
  const [from, to] = [scale.at(before.last + 0.5), scale.at(item.first + 0.5)];
  return (
    <span
      class="graft-arrow"
      data-up={drop < 0}
      data-back={to < from}
      data-early={item.first < before.last}
      style={{
        "--lines": Math.abs(drop),
        insetInlineStart: percent(Math.min(from, to)),
        inlineSize: percent(Math.abs(to - from)),
      }}
    />
  );
}
