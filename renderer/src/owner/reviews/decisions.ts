import type { Request } from "../../generated/owner";
import type { Review } from "../../generated/review";
import { plural, t } from "../../i18n";
import { countOf, isRunning } from "./wording";

/** Buttons that have just appeared ignore clicks this long, so that a click meant for something else cannot decide. */
export const armingMs = 600;

/** A button: what it says, and what it asks of Graft. */
export interface Offer {
  label: string;
  decision: Omit<Request, "id">;
  primary?: boolean;
}

export function statusText(review: Review, waitLeft: number): string {
  const applied = countOf(review, "applied");
  if (review.state === "pending") return t("Nothing is written until you confirm.");
  if (waitLeft > 0) return t("Confirmed. You can still cancel.");
  if (countOf(review, "needs_check") > 0 && !isRunning(review.state)) {
    return t("A change may or may not have reached the app. Graft will not send it again; checking only reads.");
  }
  const total = isRunning(review.state) ? review.total - countOf(review, "rejected") : review.total;
  return plural(total, "{applied} of {n} change applied.", "{applied} of {n} changes applied.", { applied });
}

export function offers(review: Review, kept: number[], waiting: boolean): Offer[] {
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
