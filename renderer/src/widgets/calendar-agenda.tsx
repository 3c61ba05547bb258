import { RowActions } from "../editing";
import { type Format, useFormat } from "../format";
import type { CalendarBody } from "../generated/widget";
import { t } from "../i18n";
import { dateOf, daysFrom, daysText } from "./placed/days";
import { Details, fieldNamed, Name } from "./placed/face";
import type { Item } from "./placed/schedule";
import type { WidgetProps } from "./props";

interface Props extends WidgetProps<CalendarBody> {
  items: Item[];
  from: number;
  to: number;
}

/** The days that have something, one under another. A span is listed once, on its first visible day. */
export function Agenda({ items, from, to, ...props }: Props) {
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
export function More({ date, count, setState }: WidgetProps<CalendarBody> & { date: string; count: number }) {
  const open = ({ currentTarget }: MouseEvent) => {
    // This button is about to go, so the focus moves to one that stays.
    (currentTarget as Element).closest(".graft-calendar")?.querySelector<HTMLElement>("[aria-pressed=true]")?.focus();
    setState({ zoom: "day", anchor: date, offset: undefined });
  };
  return (
    <button type="button" class="graft-plain graft-day-more" onClick={open}>
      {t("+{n} more", { n: count })}
      <span class="graft-unseen">, {useFormat().date(date)}</span>
    </button>
  );
}

/** A span's days, or the time of day of a row that has one date. */
export function whenText(format: Format, widget: Props["widget"], { row, first, last }: Item): string {
  if (first !== last) return daysText(format, first, last);
  const { start, end } = widget.body.span;
  const name = row[start] ? start : end;
  const moment = String(row[name]);
  const { kind, format: style } = fieldNamed(widget, name);
  return kind === "time" && style !== "date" && !format.wall(moment).endsWith("T00:00") ? format.time(moment) : "";
}
