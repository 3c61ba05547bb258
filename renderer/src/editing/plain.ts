import type { Message } from "../generated/review";
import { t } from "../i18n";

/** Spells out the characters that would hide text or reverse its order, so that a value reads as it will be written. */
export function plain(text: string): string {
  return text.replace(/[^\P{Cc}\t\n\r]|[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e001f}]/gu, (hidden) => {
    return `⟨U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`;
  });
}

/** One of a review's sentences, in the viewer's language. */
export function say({ template, args }: Message): string {
  return t(template, Object.fromEntries(Object.entries(args ?? {}).map(([name, text]) => [name, plain(text)])));
}
