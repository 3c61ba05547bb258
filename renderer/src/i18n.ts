/** A translation: one text, or one for each plural category of the language. */
export type Message = string | Partial<Record<Intl.LDMLPluralRule, string>>;
export type Messages = Record<string, Message>;
type Values = Record<string, string | number>;

let locale = "en";
let messages: Messages = {};

export function setLanguage(newLocale: string, newMessages: Messages): void {
  locale = newLocale;
  messages = newMessages;
}

/** Translates by English text. Labels from the app's catalog pass through here too; unknown text stays as it is. */
export function t(english: string, values: Values = {}): string {
  const message = messages[english];
  return fill(typeof message === "string" ? message : english, values);
}

/** Translates a text that counts something, written {n}. The plural English form is the key. */
export function plural(n: number, one: string, other: string, values: Values = {}): string {
  const forms = messages[other];
  const text = typeof forms === "object" ? (forms[new Intl.PluralRules(locale).select(n)] ?? forms.other) : undefined;
  return fill(text ?? (n === 1 ? one : other), { ...values, n });
}

function fill(text: string, values: Values): string {
  return text.replace(/\{(\w+)\}/g, (placeholder, name: string) => {
    const value = Object.hasOwn(values, name) ? values[name] : undefined;
    return typeof value === "number" ? value.toLocaleString(locale) : (value ?? placeholder);
  });
}
