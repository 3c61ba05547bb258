import { t } from "../i18n";

/** What typed text stands for: a value, null for nothing, or a sentence that says why it cannot be taken. */
export type Reading<T> = { value: T | null } | { problem: string };

/** The zero of each set of digits that keyboards give, beside the Latin: Arabic, Persian, Devanagari, Bengali, Thai. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];
const SIGNS: Record<string, string> = { "\u2212": "-", "\u066c": " ", "'": " ", "\u2019": " " };
const UNGROUPED = /^(?<whole>\d*)(?:[.,\u066b](?<fraction>\d*))?$/;
const GROUPED = /^(?<whole>[1-9]\d{0,2}(?<gap>[., ])\d{3}(?:\k<gap>\d{3})*)(?:(?!\k<gap>)[.,\u066b](?<fraction>\d*))?$/;

/**
 * Reads a number with either decimal mark, since people type their own whatever the page's language.
 * "1,250" could be two numbers, and is taken only where the comma is the language's decimal mark.
 */
export function readNumber(typed: string, locale: string): Reading<number> {
  const text = [...typed.trim()].map(latin).join("");
  if (text === "") return { value: null };
  const unsigned = text.replace(/^[+-]/, "");
  const [ungrouped, grouped] = [UNGROUPED, GROUPED].map((form) => form.exec(unsigned)?.groups);
  const parts = ungrouped ?? grouped;
  if (!parts || !/\d/.test(unsigned)) {
    return { problem: t("Enter a number, such as {example}.", { example: writeNumber(2.5, locale) }) };
  }
  const digits = `${parts.whole?.replace(/\D/g, "")}.${parts.fraction ?? ""}`;
  const value = Number(text.startsWith("-") ? `-${digits}` : digits) || 0;
  if (ungrouped && grouped && grouped.gap !== decimalMark(locale)) {
    const readings = { whole: text.replace(/[.,]/, ""), decimal: writeNumber(value, locale) };
    return { problem: t("That could be {whole} or {decimal}. Enter the one that you mean.", readings) };
  }
  const exact = significantDigits(writeNumber(value, locale)) === significantDigits(digits);
  return exact ? { value } : { problem: t("That number has more digits than can be kept.") };
}

/** Writes a number for editing, so that readNumber gives it back. */
export function writeNumber(n: number, locale: string): string {
  return n.toLocaleString("en", { useGrouping: false, maximumSignificantDigits: 21 }).replace(".", decimalMark(locale));
}

function significantDigits(written: string): string {
  return written.replace(/\D/g, "").replace(/^0+|0+$/g, "");
}

function decimalMark(locale: string): string {
  return (0.5).toLocaleString(locale).includes(",") ? "," : ".";
}

function latin(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const zero = ZEROS.find((first) => code >= first && code <= first + 9);
  if (zero) return String(code - zero);
  // Full-width forms and no-break spaces have plain equivalents. So have "²" and "½", which are not digits.
  return SIGNS[character] ?? (/[\uff01-\uff5e\s]/.test(character) ? character.normalize("NFKC") : character);
}
