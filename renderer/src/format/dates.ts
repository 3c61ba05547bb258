import { t } from "../i18n";

type Options = Intl.DateTimeFormatOptions;

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const DATE: Options = { year: "numeric", month: "short", day: "numeric" };
const TIME: Options = { hour: "numeric", minute: "2-digit" };
const BY_UNIT: Record<string, Options> = { month: { year: "numeric", month: "short" }, year: { year: "numeric" } };
const HAS_OFFSET = /T.*(Z|[+-]\d\d:\d\d)$/;

/** Each function takes a date (YYYY-MM-DD), an RFC 3339 time, or "YYYY-MM-DD HH:MM" on the view's own clock. */
export interface Dates {
  /** YYYY-MM-DD */
  today: string;
  /** What a clock in the view's zone shows, as YYYY-MM-DDTHH:MM. A day starts at 00:00, even if its clocks skip that hour. */
  wall(moment: string): string;
  /** Writes the moment with any of Intl's options, as for an axis. */
  custom(moment: string, options: Options): string;
  /** The day, or the month, quarter or year that a date stands for. */
  date(moment: string, unit?: string): string;
  time(moment: string): string;
  /** Day and time; a time of 00:00 is a bare date. */
  dateTime(moment: string): string;
  /** In calendar days, or in hours and minutes within today. */
  relative(moment: string): string;
  /** How long ago an instant was. */
  age(instant: string): string;
}

export function createDates(locale: string, zone: string | undefined, now: number, givenToday?: string): Dates {
  const wall = wallClock(zone);
  const custom = dateWriter(locale, wall);
  const words = new Intl.RelativeTimeFormat(locale, { numeric: "auto" });
  const clockToday = wall(new Date(now).toISOString()).slice(0, 10);
  const today = givenToday ?? clockToday;
  const isBare = (moment: string) => wall(moment).endsWith("T00:00");
  const days = (n: number) => {
    if (Math.abs(n) < 60) return words.format(n, "day");
    return Math.abs(n) < 730 ? words.format(Math.trunc(n / 30), "month") : words.format(Math.trunc(n / 365), "year");
  };
  const span = (ms: number) => {
    if (Math.abs(ms) < MINUTE) return words.format(0, "second");
    if (Math.abs(ms) < HOUR) return words.format(Math.trunc(ms / MINUTE), "minute");
    return Math.abs(ms) < 2 * DAY ? words.format(Math.trunc(ms / HOUR), "hour") : days(Math.trunc(ms / DAY));
  };
  return {
    today,
    wall,
    custom,
    date: (moment, unit = "") => (unit === "quarter" ? quarter(wall(moment)) : custom(moment, BY_UNIT[unit] ?? DATE)),
    time: (moment) => custom(moment, TIME),
    dateTime: (moment) => custom(moment, isBare(moment) ? DATE : { ...DATE, ...TIME }),
    age: (instant) => span(Math.min(Date.parse(instant) - now, 0)),
    relative(moment) {
      const apart = (Date.parse(wall(moment).slice(0, 10)) - Date.parse(today)) / DAY;
      if (Number.isNaN(apart)) return moment;
      const byClock = apart === 0 && today === clockToday && HAS_OFFSET.test(moment) && !isBare(moment);
      return byClock ? span(Date.parse(moment) - now) : days(apart);
    },
  };
}

/** Intl cannot write quarters. */
function quarter(day: string): string {
  return t("Q{quarter} {year}", { quarter: String(Math.ceil(Number(day.slice(5, 7)) / 3)), year: day.slice(0, 4) });
}

function wallClock(zone: string | undefined): (moment: string) => string {
  const two = "2-digit";
  const options: Options = { year: "numeric", month: two, day: two, hour: two, minute: two, hourCycle: "h23" };
  const clock = new Intl.DateTimeFormat("en", { ...options, timeZone: zone });
  const read = (instant: number) => {
    const part = Object.fromEntries(clock.formatToParts(instant).map(({ type, value }) => [type, value]));
    return `${part.year?.padStart(4, "0")}-${part.month}-${part.day}T${part.hour}:${part.minute}`;
  };
  return (moment) => {
    const instant = HAS_OFFSET.test(moment) ? Date.parse(moment) : Number.NaN;
    if (Number.isNaN(instant)) return `${moment.slice(0, 10)}T${moment.slice(11, 16) || "00:00"}`;
    const shown = read(instant);
    const day = shown.slice(0, 10);
    const skippedMidnight = shown.endsWith("T01:00") && !read(instant - MINUTE).startsWith(day);
    return skippedMidnight ? `${day}T00:00` : shown;
  };
}

function dateWriter(locale: string, wall: (moment: string) => string): Dates["custom"] {
  const writers = new Map<string, Intl.DateTimeFormat>();
  return (moment, options) => {
    const key = JSON.stringify(options);
    // The app counts months and years by the Gregorian calendar in every language.
    const writer =
      writers.get(key) ?? new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC", calendar: "gregory" });
    writers.set(key, writer);
    const instant = Date.parse(`${wall(moment)}Z`);
    return Number.isNaN(instant) ? moment : writer.format(instant);
  };
}
