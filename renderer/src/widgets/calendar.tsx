import "./calendar.css";

import type { RefObject } from "preact";
import { RowActions } from "../editing";
import { type Format, useFormat } from "../format";
import type { CalendarBody, Window } from "../generated/widget";
import { plural, t } from "../i18n";
import { Pager, PlainButton } from "../parts";
import { dateOf, dayOf, daysFrom, daysText, intoWeek } from "./placed/days";
import { elementAt, type Step, TileTools } from "./placed/drag";
import { Details, fieldNamed, Name, OtherRows, rowSummary } from "./placed/face";
import { Handles } from "./placed/handles";
import { type Item, type Part, type Schedule, useSchedule } from "./placed/schedule";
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
            <PlainButton onClick={() => setState({ anchor: nearest })}>
              {t("Go to {date}", { date: format.date(nearest) })}
            </PlainButton>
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

/** How many lines a week has in a month. */
const MONTH_LINES = 4;

interface Props extends WidgetProps<CalendarBody> {
  schedule: Schedule;
  items: Item[];
  root: RefObject<HTMLElement | null>;
  /** The visible days, and the first of this week. */
  from: number;
  to: number;
  first: number;
}

/** The part of an item that lies in one week: its days there, and its line. */
interface Piece {
  item: Item;
  days: number[];
  line: number;
}

function Week(props: Props) {
  const { widget, readOnly, items, first } = props;
  const { window: shown, unsent } = widget.body;
  const format = useFormat();
  const pieces = piecesOf(items, first);
  const room = shown.zoom === "month" && !readOnly ? MONTH_LINES : Infinity;
  const lines = Math.min(Math.max(...pieces.map(({ line }) => line + 1), 1), room);
  return (
    <div class="graft-week" style={{ gridTemplateRows: `26px repeat(${lines}, auto) 1fr` }}>
      {daysFrom(first, 7).map((day, column) => {
        const date = dateOf(day);
        const more = pieces.filter(({ days, line }) => line >= room && days.includes(day)).length + (unsent[date] ?? 0);
        return [
          <div
            key={day}
            class="graft-day"
            data-day={day}
            data-outside={shown.zoom === "month" && date.slice(0, 7) !== shown.anchor.slice(0, 7)}
            aria-current={date === format.today ? "date" : undefined}
            style={{ gridColumn: String(column + 1) }}
          >
            <span class="graft-day-number" aria-hidden="true">
              {format.custom(date, { day: "numeric" })}
            </span>
            <span class="graft-unseen">{format.date(date)}</span>
          </div>,
          ...pieces
            .filter(({ days, line }) => days[0] === day && line < room)
            .map((piece) => <Entry key={`row ${piece.item.mark.key}`} {...props} piece={piece} />),
          more > 0 && (
            <div key="more" style={{ gridArea: `${lines + 2} / ${column + 1}` }}>
              <More {...props} date={date} count={more} />
            </div>
          ),
        ];
      })}
    </div>
  );
}

/** Gives each item the first line that is free on all its days. Moved ones choose first, so that they stay in view. */
function piecesOf(items: Item[], first: number): Piece[] {
  const pieces = items
    .map((item) => ({ item, days: daysFrom(first, 7).filter((day) => item.first <= day && day <= item.last), line: 0 }))
    .filter(({ days }) => days.length > 0)
    .sort((a, b) => Number(b.item.moved) - Number(a.item.moved) || b.days.length - a.days.length);
  const taken: number[] = [];
  for (const piece of pieces) {
    const wanted = piece.days.reduce((bits, day) => bits | (1 << (day - first)), 0);
    while ((taken[piece.line] ?? 0) & wanted) piece.line++;
    taken[piece.line] = (taken[piece.line] ?? 0) | wanted;
  }
  return pieces.sort((a, b) => a.line - b.line);
}

function Entry({ widget, schedule, root, from, to, first, piece }: Props & { piece: Piece }) {
  const format = useFormat();
  const { item, days, line } = piece;
  const { index, mark, can } = item;
  const when = whenText(format, widget, item);
  const onPress = (press: PointerEvent, part: Part) =>
    schedule.drag(press, item, part, (event) => {
      const day = elementAt(root.current, "[data-day]", event)?.dataset.day;
      return day === undefined ? undefined : Number(day);
    });
  const hint = t("Arrow keys move it; with Shift they move its end.");
  const onStep = ({ along, down, shift }: Step) => {
    const [part, by] = [shift || !can.whole ? "end" : "whole", along + 7 * down] as const;
    if (item.last + by >= from && (part === "end" || item.first + by <= to)) schedule.step(item, part, by);
  };
  return (
    <div
      class="graft-tile graft-event graft-tight"
      title={`${rowSummary(format, { widget, index })}\n${when}`.trim()}
      data-tone={mark.tone}
      data-moved={item.moved}
      data-movable={can.whole}
      data-from-earlier={item.first < first}
      data-into-later={item.last > first + 6}
      style={{ gridArea: `${line + 2} / ${(days[0] ?? first) - first + 1} / auto / span ${days.length}` }}
      onPointerDown={(press) => onPress(press, "whole")}
    >
      <Name widget={widget} index={index} />
      {widget.body.window.zoom === "week" && <Details widget={widget} index={index} lead={when} />}
      <TileTools {...{ widget, index, hint, onStep }} movable={can.whole || can.end} />
      <Handles item={item} from={first} to={first + 6} onPress={onPress} />
    </div>
  );
}

interface AgendaProps extends WidgetProps<CalendarBody> {
  items: Item[];
  from: number;
  to: number;
}

/** The days that have something, one under another. A span is listed once, on its first visible day. */
function Agenda({ items, from, to, ...props }: AgendaProps) {
  const format = useFormat();
  const { widget } = props;
  return (
    <ul class="graft-agenda">
      {daysFrom(from, to - from + 1).map((day) => {
        const date = dateOf(day);
        const starting = items.filter(({ first }) => Math.max(first, from) === day);
        const more = widget.body.unsent[date] ?? 0;
        if (starting.length === 0 && more === 0) return null;
        return (
          <li key={day} aria-current={date === format.today ? "date" : undefined}>
            <time dateTime={date}>
              {format.custom(date, { weekday: "short" })}{" "}
              <span class="graft-day-number">{format.custom(date, { day: "numeric" })}</span>
            </time>
            <ul>
              {starting.map((item) => (
                <li key={item.mark.key} class="graft-tile" data-tone={item.mark.tone} data-moved={item.moved}>
                  <div>
                    <Name widget={widget} index={item.index} />
                    <Details widget={widget} index={item.index} lead={whenText(format, widget, item)} />
                  </div>
                  <RowActions widget={widget} mark={item.mark} row={widget.rows[item.index]} compact />
                </li>
              ))}
              {more > 0 && (
                <li>
                  <More {...props} date={date} count={more} />
                </li>
              )}
            </ul>
          </li>
        );
      })}
    </ul>
  );
}

/** Counts what a day has no room for, and opens that day. */
function More({ date, count, setState }: WidgetProps<CalendarBody> & { date: string; count: number }) {
  const open = ({ currentTarget }: MouseEvent) => {
    // This button is about to go, so the focus moves to one that stays.
    (currentTarget as Element).closest(".graft-calendar")?.querySelector<HTMLElement>("[aria-pressed=true]")?.focus();
    setState({ zoom: "day", anchor: date, offset: undefined });
  };
  return (
    <PlainButton class="graft-day-more" onClick={open}>
      {t("+{n} more", { n: count })}
      <span class="graft-unseen">, {useFormat().date(date)}</span>
    </PlainButton>
  );
}

/** A span's days, or the time of day of a row that has one date. */
function whenText(format: Format, widget: AgendaProps["widget"], { row, first, last }: Item): string {
  if (first !== last) return daysText(format, first, last);
  const { start, end } = widget.body.span;
  const name = row[start] ? start : end;
  const moment = String(row[name]);
  const { kind, format: style } = fieldNamed(widget, name);
  return kind === "time" && style !== "date" && !format.wall(moment).endsWith("T00:00") ? format.time(moment) : "";
}
