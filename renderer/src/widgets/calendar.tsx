import "./calendar.css";

import { type Format, useFormat } from "../format";
import type { CalendarBody, Window } from "../generated/widget";
import { plural, t } from "../i18n";
import { Pager } from "../parts";
import { Agenda } from "./calendar-agenda";
import { Week } from "./calendar-week";
import { dateOf, dayOf, daysFrom, daysText, intoWeek } from "./placed/days";
import { OtherRows } from "./placed/other-rows";
import { type Item, useSchedule } from "./placed/schedule";
import { WindowBar } from "./placed/window-bar";
import type { WidgetProps } from "./props";
import { useWidth } from "./use-width";

/** Below this, seven columns hold no words, and the days are listed instead. */
const GRID_FROM_PX = 560;

export function Calendar(props: WidgetProps<CalendarBody>) {
  const { widget, setState, readOnly } = props;
  const { window: shown, undated, nearest, unsent } = widget.body;
  const format = useFormat();
  const [root, width] = useWidth(GRID_FROM_PX);
  const schedule = useSchedule(widget, root);
  const listed = shown.zoom === "day" || width < GRID_FROM_PX;
  const [from, to] = visibleDays(shown, format.firstDay, !listed);
  const items = schedule.items.filter((item): item is Item => !!item && item.first <= to && item.last >= from);
  // A view that holds every row is one that cannot be turned to other days.
  const hasAll = readOnly && widget.rows.length === widget.total;
  const unlisted = hasAll ? 0 : undated;
  const vacant = items.length === 0 && !daysFrom(from, to - from + 1).some((day) => unsent[dateOf(day)]);
  const zooms = { month: t("Month"), week: t("Week"), day: t("Day") };
  return (
    <div ref={root} class="graft-calendar" data-zoom={shown.zoom}>
      <WindowBar {...props} window={shown} title={titleOf(format, shown, from, to)} zooms={zooms} pagesFollow />
      {listed ? (
        <Agenda {...props} {...{ items, from, to }} />
      ) : (
        <>
          <div class="graft-weekdays" aria-hidden="true">
            {daysFrom(from, 7).map((day) => (
              <span key={day}>{format.custom(dateOf(day), { weekday: "short" })}</span>
            ))}
          </div>
          {daysFrom(0, (to - from + 1) / 7).map((week) => (
            <Week key={from + week * 7} {...props} {...{ schedule, items, root, from, to }} first={from + week * 7} />
          ))}
        </>
      )}
      {(vacant || unlisted > 0) && (
        <p class="graft-note">
          {vacant && <span>{t("Nothing on these days.")}</span>}
          {vacant && nearest && !readOnly && (
            <button type="button" class="graft-plain" onClick={() => setState({ anchor: nearest })}>
              {t("Go to {date}", { date: format.date(nearest) })}
            </button>
          )}
          {unlisted > 0 && (
            <span>{plural(unlisted, "{n} with no date is not shown.", "{n} with no date are not shown.")}</span>
          )}
        </p>
      )}
      {hasAll && <OtherDays widget={widget} all={schedule.items} shown={items} />}
      <Pager {...props} lines={widget.body.lines} />
      <p class="graft-unseen" role="status">
        {schedule.said}
      </p>
    </div>
  );
}

interface OtherDaysProps extends Pick<WidgetProps<CalendarBody>, "widget"> {
  all: Array<Item | undefined>;
  shown: Item[];
}

function OtherDays({ widget, all, shown }: OtherDaysProps) {
  const format = useFormat();
  const visible = new Set(shown);
  const dated = all
    .filter((item): item is Item => !!item && !visible.has(item))
    .sort((a, b) => a.first - b.first)
    .map(({ index, first, last }) => ({ index, lead: daysText(format, first, last) }));
  const undated = all.flatMap((item, index) => (item ? [] : { index }));
  return (
    <>
      <OtherRows widget={widget} title={t("On other days")} rows={dated} />
      <OtherRows widget={widget} title={t("No dates")} rows={undated} />
    </>
  );
}

/** The first and the last day drawn. A month in a grid is filled out to whole weeks. */
function visibleDays({ zoom, anchor, next }: Window, firstDay: number, inGrid: boolean): [number, number] {
  const day = dayOf(anchor);
  if (zoom === "day") return [day, day];
  const [first, last] = zoom === "week" ? [day, day] : [dayOf(`${anchor.slice(0, 7)}-01`), dayOf(next) - 1];
  if (zoom === "month" && !inGrid) return [first, last];
  return [first - intoWeek(first, firstDay), last + 6 - intoWeek(last, firstDay)];
}

function titleOf(format: Format, { zoom, anchor }: Window, from: number, to: number): string {
  if (zoom === "week") return daysText(format, from, to);
  return format.custom(anchor, zoom === "day" ? { dateStyle: "full" } : { year: "numeric", month: "long" });
}
