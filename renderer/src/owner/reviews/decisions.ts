import type { Request } from "../../generated/owner";
import type { Item, Review } from "../../generated/review";
import { plural, t } from "../../i18n";
import { countdown, countOf, isRunning } from "./wording";

/** Buttons that have just appeared ignore clicks this long, so that a click meant for something else cannot decide. */
const armingMs = 600;

/** The seconds that the owner may choose to have for cancelling. */
export const waits = [0, 4, 8];

/** A button: what it says, and what it asks of Graft. */
export interface Offer {
  label: string;
  decision: Omit<Request, "id">;
  primary?: boolean;
}

/** Changes whenever other buttons are on offer. */
export function offerKey({ digest, state }: Review): string {
  return `${digest} ${isRunning(state) || state}`;
}

/** Arms the buttons after a moment, and anew each time the window comes into view. Returns what ends that. */
export function armSoon(setArmed: (armed: boolean) => void): () => void {
  let timer: number | undefined;
  const restart = () => {
    clearTimeout(timer);
    setArmed(false);
    if (!document.hidden) timer = setTimeout(() => setArmed(true), armingMs);
  };
  restart();
  document.addEventListener("visibilitychange", restart);
  return () => {
    clearTimeout(timer);
    document.removeEventListener("visibilitychange", restart);
  };
}

/** What a decision bar shows at one moment. */
export interface Bar {
  status: string;
  timer?: string;
  progress?: { value: number; max: number };
  offers: Offer[];
}

/** Kept holds the indexes of the items that are ticked on the screen. */
export function barOf(review: Review, kept: number[], now: number): Bar {
  const running = isRunning(review.state);
  const waitLeft = running ? Date.parse(review.starts ?? "") - now : 0;
  const bar = { status: statusText(review, waitLeft), offers: offers(review, kept, waitLeft > 0) };
  if (review.state === "pending") {
    return { ...bar, timer: t("Expires in {time}", { time: countdown(Date.parse(review.expires) - now) }) };
  }
  if (waitLeft > 0) return { ...bar, timer: t("Starts in {time}", { time: countdown(waitLeft) }) };
  const max = review.total - countOf(review, "rejected");
  return running ? { ...bar, progress: { max, value: max - countOf(review, "queued", "applying") } } : bar;
}

/** Whether an item has an Undo of its own, beside the whole review's. */
export function undoesAlone(review: Review, item: Item): boolean {
  const ended = review.state !== "pending" && !isRunning(review.state);
  return review.total > 1 && ended && item.state === "applied" && item.undoable;
}

function statusText(review: Review, waitLeft: number): string {
  const applied = countOf(review, "applied");
  if (review.state === "pending") return t("Nothing is written until you confirm.");
  if (waitLeft > 0) return t("Confirmed. You can still cancel.");
  if (countOf(review, "needs_check") > 0 && !isRunning(review.state)) {
    return t("A change may or may not have reached the app. Graft will not send it again; checking only reads.");
  }
  const total = isRunning(review.state) ? review.total - countOf(review, "rejected") : review.total;
  return plural(total, "{applied} of {n} change applied.", "{applied} of {n} changes applied.", { applied });
}

function offers(review: Review, kept: number[], waiting: boolean): Offer[] {
  if (review.state === "pending") {
    const label = review.total === 1 ? t("Confirm") : plural(kept.length, "Confirm {n} change", "Confirm {n} changes");
    return [
      { label: t("Reject"), decision: { op: "reject" } },
      { label, decision: { op: "confirm", digest: review.digest, items: kept }, primary: true },
    ];
  }
  if (isRunning(review.state)) return [{ label: waiting ? t("Cancel") : t("Stop"), decision: { op: "stop" } }];
  const after: Offer[] = [];
  if (review.items.some(({ state, undoable }) => state === "applied" && undoable)) {
    after.push({ label: review.total === 1 ? t("Undo") : t("Undo all"), decision: { op: "undo" } });
  }
  if (countOf(review, "expired", "stale", "failed") > 0) {
    after.push({ label: t("Propose again"), decision: { op: "renew" } });
  }
  if (countOf(review, "needs_check") > 0) {
    after.push({ label: t("Dismiss"), decision: { op: "dismiss" } });
    after.push({ label: t("Check now"), decision: { op: "check" }, primary: true });
  }
  return after;
}
