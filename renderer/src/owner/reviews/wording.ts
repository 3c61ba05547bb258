import { states } from "../../editing/state-chip";
import { numberWriter } from "../../format/numbers";
import type { Overview } from "../../generated/owner";
import type { Heading, Item, Listed, Sequel, State, Summary, Value } from "../../generated/review";
import { currentLanguage, plural, say, t } from "../../i18n";

export function isRunning(state: State): boolean {
  return state === "queued" || state === "applying";
}

/** Changes whenever a review may need reading again: a later review can change its outcome, and another pane its ticks. */
export function stampOf({ stamp, open }: Overview, id: string): string {
  return JSON.stringify([stamp, open.find((review) => review.id === id)]);
}

export function countOf({ counts }: Summary, ...states: State[]): number {
  return states.reduce((sum, state) => sum + (counts[state] ?? 0), 0);
}

/** Times are in the review's zone, which is the app user's, and name it. */
export function valueText({ kind, text, raw }: Value, locale: string, timeZone: string): string {
  if (kind === "none") return t("None");
  if (kind === "word") return t(text);
  if (kind === "number") return Number(raw).toLocaleString(locale, { maximumFractionDigits: 20 });
  if (kind !== "time" && kind !== "date") return text;
  const day = { weekday: "short", year: "numeric", month: "short", day: "numeric" } as const;
  if (kind === "date") return new Date(text).toLocaleString(locale, { ...day, timeZone: "UTC", calendar: "gregory" });
  const clock = { hour: "numeric", minute: "2-digit", timeZoneName: "short" } as const;
  return new Date(String(raw)).toLocaleString(locale, { ...day, ...clock, timeZone, calendar: "gregory" });
}

export function proposerText({ proposer, undoes }: Pick<Heading, "proposer" | "undoes">): string {
  if (undoes) return t("An undo that you asked for");
  if (proposer.kind === "agent") return t("Proposed by the agent");
  if (proposer.kind === "owner") return t("Proposed again by you");
  if (proposer.kind === "rule") return t("Proposed by the rule “{title}”", { title: proposer.title ?? "" });
  return t("Proposed from the feature “{title}”", { title: proposer.title ?? "" });
}

export function headline(total: number, items: Array<Pick<Item, "label">>): string {
  const [first] = items;
  if (total === 1 && first) return t(first.label);
  const alike = first && items.length === total && items.every(({ label }) => label === first.label);
  const changes = plural(total, "{n} change", "{n} changes");
  return alike ? `${t(first.label)} · ${changes}` : changes;
}

export function subjectsText({ preview, total }: Listed): string {
  const titles = new Set(preview.map(({ subject }) => subject.title));
  return [...titles].join(" · ") + (total > preview.length ? " …" : "");
}

/** What the owner should know of one item beyond its values. */
export function warningsOf(item: Item): string[] {
  const finality = item.undo_note ? say(item.undo_note) : item.undoable ? "" : t("This cannot be undone.");
  const late = item.unsettled ? t("An earlier write to this field has an unknown outcome and may still land.") : "";
  return [...(item.effects ?? []).map(say), late, finality].filter(Boolean);
}

/** What has become of one item, beyond its state. */
export function outcomesOf({ outcome, checked, sequel }: Item): string[] {
  const told = [outcome, checked?.found].flatMap((message) => (message ? say(message) : []));
  return sequel ? [...told, sequelText(sequel)] : told;
}

function sequelText({ review, state, undo }: Sequel): string {
  const values = { review, state: states[state]?.label() ?? state };
  return undo
    ? t("Undo, in review {review}: {state}", values)
    : t("Proposed again, in review {review}: {state}", values);
}

/** What the owner should know before confirming a list too long to take in at once. */
export function cautions(items: Item[]): string[] {
  const count = (holds: (item: Item) => unknown) => items.filter(holds).length;
  const effects = count((item) => item.effects?.length || item.unsettled?.length);
  const final = count((item) => !item.undoable);
  return [
    effects > 0 ? plural(effects, "{n} change has a side effect.", "{n} changes have side effects.") : "",
    final > 0 ? plural(final, "{n} change cannot be undone.", "{n} changes cannot be undone.") : "",
  ].filter(Boolean);
}

/** Minutes and seconds, as on a timer. A rule's review waits for days, so from an hour up the units are named. */
export function countdown(milliseconds: number): string {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  if (seconds >= 3600) return numberWriter(currentLanguage())(seconds - (seconds % 60), "duration");
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
