/** A translation: one text, or one for each plural category of the language where the wording depends on the number. */
export type Message = string | Partial<Record<Intl.LDMLPluralRule, string>>;
export type Messages = Record<string, Message>;
type Values = Record<string, string | number>;

const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

let locale = "en";
let reader: string | undefined;
let messages: Messages = {};

export function setLanguage(newLocale: string, newMessages: Messages): void {
  locale = newLocale;
  reader = newLocale;
  messages = newMessages;
}

/** The tag that t() was last set to. */
export function currentLanguage(): string {
  return locale;
}

/** Has a request say which language it will be read in, once that is known. */
export function withReader<Request>(request: Request): Request {
  return reader ? { ...request, reader } : request;
}

/** Translates by English text. Unknown text stays as it is. */
export function t(english: string, values: Values = {}): string {
  const message = messages[english];
  return fill(typeof message === "string" ? message : english, values);
}

/** A sentence that Graft sent, in the viewer's language. */
export function say({ template, args }: { template: string; args?: Values }): string {
  return t(template, args);
}

/** A label from the app's catalog is translated. One that a blueprint wrote is its author's. */
export function labelOf({ label, verbatim }: { label: string; verbatim?: boolean }): string {
  return verbatim ? label : t(label);
}

/** Translates a text that counts something, written {n}. The plural English form is the key. */
export function plural(n: number, one: string, other: string, values: Values = {}): string {
  const forms = messages[other];
  const text = typeof forms === "object" ? (forms[new Intl.PluralRules(locale).select(n)] ?? forms.other) : forms;
  return fill(text ?? (n === 1 ? one : other), { ...values, n });
}

function fill(text: string, values: Values): string {
  return text.replace(/\{(\w+)\}/g, (placeholder, name: string) => {
    const value = Object.hasOwn(values, name) ? values[name] : undefined;
    if (value === undefined) return placeholder;
    if (typeof value === "number") return value.toLocaleString(locale);
    // Isolated, a name or an address keeps its own direction and does not reorder the sentence.
    return RIGHT_TO_LEFT.test(text) ? `\u2068${value}\u2069` : value;
  });
}
