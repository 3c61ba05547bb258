type Options = Intl.NumberFormatOptions;

const unit = (name: string, unitDisplay: Options["unitDisplay"], maximumFractionDigits: number): Options => ({
  style: "unit",
  unit: name,
  unitDisplay,
  maximumFractionDigits,
});

const OPTIONS: Record<string, Options> = {
  integer: { maximumFractionDigits: 0 },
  compact: { notation: "compact", maximumFractionDigits: 1 },
  percent: { style: "percent", maximumFractionDigits: 1 },
  progress: { style: "percent" },
  hours: unit("hour", "narrow", 2),
  days: unit("day", "long", 1),
};
const BYTE_UNITS = ["byte", "kilobyte", "megabyte", "gigabyte", "terabyte"];
const TIME_UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
] as const;

/** Writes numbers in one of the engine's formats. An unknown format is a plain number. */
export function numberWriter(locale: string): (n: number, format?: string) => string {
  const writers = new Map<string, Intl.NumberFormat>();
  const write = (n: number, options: Options) => {
    const key = JSON.stringify(options);
    // What rounds to zero gets no sign.
    const writer = writers.get(key) ?? new Intl.NumberFormat(locale, { ...options, signDisplay: "negative" });
    writers.set(key, writer);
    return writer.format(n);
  };
  const bytes = (n: number) => {
    const step = Math.min(Math.floor(Math.log10(Math.max(Math.abs(n), 1)) / 3), BYTE_UNITS.length - 1);
    return write(n / 1000 ** step, unit(BYTE_UNITS[step] ?? "byte", step ? "short" : "long", 1));
  };
  const duration = (seconds: number) => {
    const parts = largestUnits(Math.round(Math.abs(seconds)));
    return (seconds <= -0.5 ? "-" : "") + parts.map(([name, n]) => write(n, unit(name, "narrow", 0))).join(" ");
  };
  return (n, format = "") => {
    if (format === "id") return `#${n}`;
    if (format === "bytes") return bytes(n);
    if (format === "duration") return duration(n);
    if (format.startsWith("money:")) return write(n, { style: "currency", currency: format.slice("money:".length) });
    // A small figure keeps its digits, so that it never reads as zero.
    return write(
      n,
      OPTIONS[format] ?? (Math.abs(n) < 0.1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 }),
    );
  };
}

/** The largest unit that fits, and what remains of the next. */
function largestUnits(seconds: number): Array<[string, number]> {
  const first = TIME_UNITS.findIndex(([, size]) => seconds >= size);
  if (first < 0) return [["second", 0]];
  let rest = seconds;
  return TIME_UNITS.slice(first, first + 2).flatMap(([name, size]): Array<[string, number]> => {
    const count = Math.floor(rest / size);
    rest %= size;
    return count ? [[name, count]] : [];
  });
}
