import { useEffect, useRef, useState } from "preact/hooks";
import { outcomeText } from "../../editing/outcome";
import type { Request } from "../../generated/owner";
import type { Decision, Review } from "../../generated/review";
import { currentLanguage, plural, t } from "../../i18n";
import { LinkButton } from "../../parts/button";
import { useNow } from "../context";
import type { OpenReview } from "./use-review";
import { countdown, countOf } from "./wording";

/** Buttons that have just appeared ignore clicks this long, so that a click meant for something else cannot decide. */
const armingMs = 600;

interface Props extends Pick<OpenReview, "busy" | "decide"> {
  review: Review;
  /** The indexes of the items that are ticked on the screen. */
  kept: number[];
  /** Asks for a note to reject with. */
  onNote(): void;
}

/** Says where a review stands, and offers what the owner can do about it now. */
export function DecisionBar({ review, kept, busy, decide, onNote }: Props) {
  const bar = barOf(review, kept, useNow(250));
  const armed = useArmed(review);
  const status = useRef<HTMLDivElement>(null);
  const choose = ({ decision }: Offer) => {
    status.current?.focus({ preventScroll: true });
    decide(decision);
  };
  return (
    <footer class="review-bar">
      <div class="review-status" ref={status} tabIndex={-1}>
        <span role="status">{bar.status}</span>
        {bar.timer && <span role="timer">{bar.timer}</span>}
        {bar.progress && <progress aria-label={t("Applying")} {...bar.progress} />}
      </div>
      {review.next.includes("reject") && (review.proposer.kind === "agent" || review.proposer.kind === "rule") && (
        <LinkButton name="note" disabled={busy} onClick={onNote}>
          {t("Reject with a note…")}
        </LinkButton>
      )}
      {bar.offers.map((offer) => (
        <button
          key={offer.decision.op}
          type="button"
          class={offer.primary ? "graft-button graft-primary" : "graft-button"}
          name={offer.decision.op}
          disabled={busy || !armed || offer.decision.items?.length === 0}
          onClick={() => choose(offer)}
        >
          {offer.label}
        </button>
      ))}
    </footer>
  );
}

/** Arms the buttons a moment after they change, and anew each time the window comes into view. */
function useArmed({ digest, next, awaits }: Review): boolean {
  const offered = `${digest} ${next} ${awaits}`;
  const [armedFor, arm] = useState("");
  useEffect(() => {
    let timer: number | undefined;
    const restart = () => {
      clearTimeout(timer);
      arm("");
      if (!document.hidden) timer = setTimeout(() => arm(offered), armingMs);
    };
    restart();
    document.addEventListener("visibilitychange", restart);
    return () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", restart);
    };
  }, [offered]);
  return armedFor === offered;
}

/** A button: what it says, and what it asks of Graft. */
interface Offer {
  label: string;
  /** It is about the review on screen, unless it names another. */
  decision: Request;
  primary?: boolean;
}

/** What a decision bar shows at one moment. */
interface Bar {
  status: string;
  timer?: string;
  progress?: { value: number; max: number };
  offers: Offer[];
}

/** Kept holds the indexes of the items that are ticked on the screen. */
function barOf(review: Review, kept: number[], now: number): Bar {
  const running = review.next.includes("stop");
  const waitLeft = running ? Date.parse(review.starts ?? "") - now : 0;
  const bar = { status: statusText(review, waitLeft), offers: offers(review, kept, waitLeft > 0) };
  if (review.next.includes("confirm")) {
    return { ...bar, timer: t("Expires in {time}", { time: countdown(Date.parse(review.expires) - now) }) };
  }
  if (waitLeft > 0) return { ...bar, timer: t("Starts in {time}", { time: countdown(waitLeft) }) };
  const max = review.total - countOf(review, "rejected");
  return running ? { ...bar, progress: { max, value: max - countOf(review, "queued", "applying") } } : bar;
}

function statusText(review: Review, waitLeft: number): string {
  if (review.next.includes("confirm")) return t("Nothing is written until you confirm.");
  if (review.state === "pending" && !review.digest) return t("Nothing is written until an operator confirms.");
  if (waitLeft > 0) return t("Confirmed. You can still cancel.");
  const { total, dropped = 0 } = review;
  const outcome = outcomeText({
    total,
    dropped,
    applied: countOf(review, "applied"),
    undone: countOf(review, "undone"),
  });
  if (!review.next.includes("check")) return outcome;
  return total > 1 ? `${outcome} ${unknownOutcomeText(review)}` : unknownOutcomeText(review);
}

/** It has the time of the last check, to the second, so that each click is seen to be answered. */
function unknownOutcomeText({ items, zone }: Review): string {
  const checked = items.find((item) => item.state === "needs_check" && item.checked)?.checked;
  if (!checked)
    return t("A change may or may not have reached the app. Graft will not send it again; checking only reads.");
  const time = new Date(checked.at).toLocaleTimeString(currentLanguage(), { timeZone: zone });
  return t("Checked at {time}: not found in the app. Check again later, or dismiss it to propose it again.", { time });
}

/** Graft decides what is on offer. This only words it. */
function offers(review: Review, kept: number[], waiting: boolean): Offer[] {
  const single = review.total === 1;
  const labels: Record<Decision, string> = {
    reject: t("Reject"),
    confirm: single ? t("Confirm") : plural(kept.length, "Confirm {n} change", "Confirm {n} changes"),
    stop: waiting ? t("Cancel") : t("Stop"),
    undo: single ? t("Undo") : t("Undo all"),
    renew: t("Propose again"),
    dismiss: t("Dismiss"),
    check: t("Check now"),
  };
  const offered = review.next.map((op): Offer => {
    const decision = op === "confirm" ? { op, digest: review.digest, items: kept } : { op };
    return { label: labels[op], decision, primary: op === "confirm" || op === "check" };
  });
  if (!review.awaits) return offered;
  return [{ label: t("Open the later review"), decision: { op: "review", id: review.awaits } }, ...offered];
}
