import type { Field, Mark, Ref, Row } from "../generated/view";
import { t } from "../i18n";
import { createDates, type Dates } from "./dates";
import { numberWriter } from "./numbers";

/** As much of a field as decides how its values are written. */
export type Style = Partial<Pick<Field, "kind" | "unit" | "format">>;

/** Writes values in a view's locale and zone. */
export interface Format extends Dates {
  locale: string;
  rtl: boolean;
  /** 0 is Sunday, as in Date.getUTCDay. */
  firstDay: number;
  number(n: number, format?: string): string;
  /** Any value of a row; a missing one is empty. */
  value(value: unknown, style?: Style): string;
  /** A row's value as the name of something, such as a bar: namesakes are told apart, and a missing one is "None". */
  label(row: Row | undefined, mark: Mark | undefined, field: Field): string;
}

interface Settings {
  locale: string;
  zone?: string;
  today?: string;
  now: number;
}

interface WeekLocale extends Intl.Locale {
  getWeekInfo?(): { firstDay: number };
}

const RIGHT_TO_LEFT = ["Arab", "Hebr", "Thaa"];

export function isRef(value: unknown): value is Ref {
  return typeof value === "object" && value !== null && "id" in value && "name" in value;
}

/** A record's id as people read it: #7, but ORD-7. */
export function idLabel(id: unknown): string {
  return typeof id === "string" ? id : `#${id}`;
}

export function createFormat(settings: Settings): Format {
  const locale = accepted(settings.locale, (tag) => new Intl.Locale(tag)) ?? "en";
  const zone = accepted(settings.zone, (timeZone) => new Intl.DateTimeFormat("en", { timeZone }));
  const details: WeekLocale = new Intl.Locale(locale).maximize();
  const dates = createDates(locale, zone, settings.now, settings.today);
  const number = numberWriter(locale);
  const value = (v: unknown, style: Style = {}): string => {
    if (v === null || v === undefined) return "";
    if (typeof v === "number") return number(v, style.format);
    if (typeof v === "boolean") return v ? t("Yes") : t("No");
    if (typeof v === "string") return style.kind === "time" || style.kind === "date" ? moment(dates, v, style) : v;
    if (Array.isArray(v)) return v.map((item) => value(item, { format: style.format })).join(", ");
    if (isRef(v) && style.kind !== "map") return v.name || idLabel(v.id);
    return Object.entries(v)
      .map(([key, text]) => `${key}: ${text}`)
      .join(", ");
  };
  return {
    ...dates,
    locale,
    rtl: RIGHT_TO_LEFT.includes(details.script ?? ""),
    firstDay: (details.getWeekInfo?.().firstDay ?? 1) % 7,
    number,
    value,
    label: (row, mark, field) => own(mark?.labels, field.name) ?? (value(row?.[field.name], field) || missing(field)),
  };
}

/** What a group of rows that lack a field's value is called. */
export function missing(field: { may_be_unknown?: boolean } | undefined): string {
  return field?.may_be_unknown ? t("Unknown") : t("None");
}

/** Reads a map whose keys a blueprint chose, and which might therefore be "constructor". */
export function own<T>(map: Record<string, T> | undefined, key: string): T | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}

function moment(dates: Dates, text: string, { kind, unit, format }: Style): string {
  if (format === "relative") return dates.relative(text);
  if (format === "time") return dates.time(text);
  return kind === "date" || format === "date" ? dates.date(text, unit) : dates.dateTime(text);
}

/** Intl throws on a locale or zone that it does not know, and an app may name one. */
function accepted(name: string | undefined, use: (name: string) => unknown): string | undefined {
  try {
    return name && use(name) ? name : undefined;
  } catch {
    return undefined;
  }
}
