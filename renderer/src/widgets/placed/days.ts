import type { Format } from "../../format";

const DAY_MS = 86_400_000;
const THURSDAY = 4;

/** Counts the days from 1970-01-01 to a date, or to the date that a clock reading begins with. */
export function dayOf(date: string): number {
  return Date.parse(date.slice(0, 10)) / DAY_MS;
}

/** YYYY-MM-DD */
export function dateOf(day: number): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}

/** How many days of its week come before a day. In firstDay, 0 is Sunday. */
export function intoWeek(day: number, firstDay: number): number {
  return (((day + THURSDAY - firstDay) % 7) + 7) % 7;
}

export function daysFrom(first: number, count: number): number[] {
  return Array.from({ length: count }, (_, i) => first + i);
}

/** Writes some days briefly. A year is left out while it is today's, and written once when both ends have it. */
export function daysText(format: Format, first: number, last: number): string {
  const write = (day: number, known: string[]) => {
    const year = known.some((date) => date.slice(0, 4) === dateOf(day).slice(0, 4)) ? undefined : "numeric";
    return format.custom(dateOf(day), { year, month: "short", day: "numeric" });
  };
  const end = write(last, [format.today]);
  return first === last ? end : `${write(first, [format.today, dateOf(last)])} – ${end}`;
}
