import { type Messages, setLanguage } from "../i18n";

/** Words a page that comes before any account in the browser's language, if Graft has sent translations for it. */
export function greet(messages: Record<string, unknown> | undefined): void {
  setLanguage(navigator.language, (messages ?? {}) as Messages);
  document.documentElement.lang = messages ? navigator.language : "en";
  document.title = "Graft";
}
