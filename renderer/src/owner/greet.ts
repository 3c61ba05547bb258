import { type Messages, setLanguage } from "../i18n";

/** Words a page that comes before any account in a language, by default the browser's, if Graft has sent translations for it. */
export function greet(messages: Record<string, unknown> | undefined, language = navigator.language): void {
  setLanguage(language, (messages ?? {}) as Messages);
  document.documentElement.lang = messages ? language : "en";
  document.title = "Graft";
}
