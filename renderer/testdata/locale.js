// Describes how the renderer writes values in one locale, as engine/locale reads it: each sample's numbers become placeholders.
(tag) => {
  const now = Date.parse("2031-06-15T12:00:00Z");
  const format = createFormat({ locale: tag, zone: "UTC", now });
  const zero = new Intl.NumberFormat(tag).format(0).codePointAt(0);
  const plain = (text) =>
    text
      .replace(/\p{Nd}/gu, (digit) => (digit <= "9" ? digit : digit.codePointAt(0) - zero))
      .replace(/\p{Cf}/gu, "")
      .replace(/\s/g, " ");
  const range = (count, first = 0) => Array.from({ length: count }, (_, i) => first + i);
  const two = (n) => String(n).padStart(2, "0");
  const plurals = new Intl.PluralRules(tag);
  const NUMBER = /\d+(?:[.,٫٬'’ ]\d+)*/;

  /** Keeps each pattern under the sample's sign, and a text with no number in it, such as "yesterday", under the sample. */
  const phrase = (samples, write) => {
    const [forms, byCategory] = [{}, {}];
    for (const n of samples) {
      const text = plain(write(n));
      const key = NUMBER.test(text) ? (n < 0 ? "-" : "+") : String(n);
      forms[key] = [...new Set([...(forms[key] ?? []), text.replace(NUMBER, "{n}")])];
      if (NUMBER.test(text)) byCategory[key + plurals.select(n)] ??= [text.replace(NUMBER, "{n}")];
    }
    if (forms["+"]?.length > 1) Object.assign(forms, byCategory);
    return forms;
  };
  const signed = (samples) => samples.flatMap((n) => (n === 0 ? [0] : [n, -n]));
  const COUNTS = [1, 2, 3, 5, 11, 21, 22];
  const amounts = (name) => phrase(signed([...COUNTS, 0, 1.5, 100]), (n) => format.number(n, name));
  const scaled = (name, size, samples) => phrase(samples, (n) => format.number(n * size, name));
  const words = new Intl.RelativeTimeFormat(tag, { numeric: "auto" });
  const relative = (unit) => phrase(signed([...COUNTS, 0]), (n) => words.format(n, unit));
  const phrases = {
    percent: amounts("percent"),
    hours: amounts("hours"),
    days: amounts("days"),
    money: phrase([5, -5], (n) => format.number(n, "money:XTS").replace("XTS", "{currency}")),
    money_sign: phrase([5, -5], (n) => format.number(n, "money:EUR").replace(/€|EUR/, "{currency}")),
    duration_day: scaled("duration", 86400, COUNTS),
    duration_hour: scaled("duration", 3600, COUNTS),
    duration_minute: scaled("duration", 60, COUNTS),
    duration_second: scaled("duration", 1, [0, ...COUNTS]),
  };
  for (const step of range(5)) phrases[`bytes_${step}`] = scaled("bytes", 1000 ** step, signed([...COUNTS, 100]));
  for (const unit of ["second", "minute", "hour", "day", "month", "year"]) phrases[`relative_${unit}`] = relative(unit);

  const currencies = {};
  for (const code of Intl.supportedValuesOf("currency")) {
    const parts = new Intl.NumberFormat(tag, { style: "currency", currency: code }).formatToParts(1);
    const symbol = plain(parts.find(({ type }) => type === "currency").value);
    if (symbol !== code) currencies[code] = symbol;
  }

  const day = plain(format.date("2031-11-04")).includes("04") ? "{dd}" : "{d}";
  const dated = (text) => plain(text).replace("2031", "{y}").replace("23", day);
  const [date, time] = [format.date("2031-01-23"), format.time("2031-01-23 17:47")];
  const monthNames = (month) => {
    const styles = ["long", "short"].flatMap((width) => [{ month: width }, { month: width, day: "numeric" }]);
    const written = styles.map((style) => new Intl.DateTimeFormat(tag, { ...style, calendar: "gregory" }));
    const parts = written.flatMap((writer) => writer.formatToParts(new Date(2031, month, 15)));
    const names = parts.filter(({ type }) => type === "month").map(({ value }) => plain(value));
    return [...new Set(names)].filter((name) => !/\d/.test(name));
  };
  const symbol = (wanted) => new Intl.NumberFormat(tag).formatToParts(1234567.5).find(({ type }) => type === wanted).value;
  return {
    group: plain(symbol("group")),
    point: symbol("decimal"),
    phrases,
    compact: range(15).map((exponent) => {
      const write = (n) => plain(format.number(n * 10 ** exponent, "compact"));
      const shown = Number(write(5).match(NUMBER)[0].replace(/\D/g, ""));
      return { unit: (5 * 10 ** exponent) / shown, phrase: phrase(signed([1.5, 5]), write) };
    }),
    currencies,
    dates: range(12, 1).map((month) => dated(format.date(`2031-${two(month)}-23`))),
    months: range(12, 1).map((month) => dated(format.date(`2031-${two(month)}-01`, "month"))),
    year: dated(format.date("2031-01-01", "year")),
    hours: range(24).map((hour) => plain(format.time(`2031-01-23 ${two(hour)}:47`)).replace("47", "{mm}")),
    date_time: plain(format.dateTime("2031-01-23 17:47")).replace(plain(date), "{date}").replace(plain(time), "{time}"),
    month_names: range(12).map(monthNames),
    weekdays: range(7, 15).map((day) => plain(format.custom(`2031-06-${day}`, { weekday: "short" }))),
  };
}
