import type { RefObject } from "preact";
import { useState } from "preact/hooks";
import { useDropped, useEditing } from "../../editing";
import { type Format, useFormat } from "../../format";
import type { Mark, Row, Widget } from "../../generated/view";
import type { Face, Span } from "../../generated/widget";
import { isChanged } from "../../parts/changed";
import { follow } from "../../parts/follow-pointer";
import { dateOf, dayOf, daysText } from "./days";
import { useMoves } from "./drag";
import { fieldNamed, rowName } from "./face";

export type Part = "whole" | "start" | "end";
type Scheduled = Widget & { body: { face: Face; span: Span } };

/** A row that has a date, where its drafted or dragged dates put it. */
export interface Item {
  index: number;
  row: Row;
  mark: Mark;
  first: number;
  last: number;
  /** Whether it has both a start and an end. */
  spans: boolean;
  /** Whether it stands where the app does not have it yet. */
  moved: boolean;
  can: Record<Part, boolean>;
}

export interface Schedule {
  /** Beside the widget's rows. */
  items: Array<Item | undefined>;
  said: string;
  /** Starts a drag. dayAt gives the day under the pointer, if there is one. */
  drag(press: PointerEvent, item: Item, part: Part, dayAt: (event: PointerEvent) => number | undefined): void;
  /** Drafts a move made by keyboard. */
  step(item: Item, part: Part, days: number): void;
}

/** Places a calendar's or a timeline's rows, and moves them. */
export function useSchedule(widget: Scheduled, root: RefObject<HTMLElement | null>): Schedule {
  const format = useFormat();
  const editing = useEditing(widget);
  const [said, note] = useMoves(root);
  const [held, hold] = useState<{ key: string; dates: Row }>();
  const [dropped, drop] = useDropped<Row>();
  const drafted = (index: number) => ({ ...widget.rows[index], ...dropped.get(widget.marks?.[index]?.key ?? "") });
  const { start, end } = widget.body.span;
  const place = (row: Row, index: number): Item | undefined => {
    const mark = widget.marks?.[index];
    const dated = [...new Set([start, end])].filter((name) => row[name]);
    if (!mark || dated.length === 0) return undefined;
    const days = dated.map((name) => dayOf(format.wall(String(row[name]))));
    const resizes = (name: string) => (days[0] ?? 0) <= (days[1] ?? -Infinity) && editing.canEdit(mark, name);
    return {
      index,
      row,
      mark,
      first: Math.min(...days),
      last: Math.max(...days),
      spans: dated.length > 1,
      moved:
        !!mark.added || dated.some((name) => row[name] !== widget.rows[index]?.[name] || isChanged(mark.was, name)),
      can: { whole: dated.every((name) => editing.canEdit(mark, name)), start: resizes(start), end: resizes(end) },
    };
  };
  const stage = (item: Item, dates: Row, byKey: boolean) => {
    const placed = place({ ...drafted(item.index), ...dates }, item.index);
    if (!placed || Object.keys(dates).length === 0) return;
    editing.stage(item.mark, dates);
    drop(item.mark.key, { ...dropped.get(item.mark.key), ...dates });
    const name = rowName(format, { widget, index: item.index });
    note(`${name}: ${daysText(format, placed.first, placed.last)}`, byKey ? item.mark : undefined);
  };
  const shift = (item: Item, part: Part, days: number) => shifted(format, widget, drafted(item.index), part, days);
  return {
    items: widget.rows.map((_, i) =>
      place({ ...drafted(i), ...(held?.key === widget.marks?.[i]?.key && held?.dates) }, i),
    ),
    said,
    step: (item, part, days) => item.can[part] && stage(item, shift(item, part, days), true),
    drag(press, item, part, dayAt) {
      const origin = dayAt(press);
      if (!item.can[part] || origin === undefined) return;
      let [days, dates] = [0, {} as Row];
      follow(press, {
        move(event) {
          const now = Math.round((dayAt(event) ?? origin) - origin);
          if (now === days) return;
          [days, dates] = [now, shift(item, part, now)];
          hold({ key: item.mark.key, dates });
        },
        end(dropped) {
          hold(undefined);
          if (dropped) stage(item, dates, false);
        },
      });
    },
  };
}

/** The dates that change when a row, or one end of it, moves by some days. Times of day stay, and the ends never cross. */
function shifted(format: Format, widget: Scheduled, row: Row, part: Part, days: number): Row {
  const { start, end } = widget.body.span;
  const wall = (name: string) => format.wall(String(row[name]));
  let by = days;
  if (part !== "whole") {
    const room = dayOf(wall(end)) - dayOf(wall(start)) - Number(wall(start).slice(11) > wall(end).slice(11));
    by = part === "start" ? Math.min(days, Math.max(room, 0)) : Math.max(days, Math.min(-room, 0));
  }
  const names = { whole: [start, end], start: [start], end: [end] }[part].filter((name) => by !== 0 && row[name]);
  const moved = (name: string) => {
    const date = dateOf(dayOf(wall(name)) + by);
    return fieldNamed(widget, name).kind === "date" ? date : `${date} ${wall(name).slice(11)}`;
  };
  return Object.fromEntries(names.map((name) => [name, moved(name)]));
}
