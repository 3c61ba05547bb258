import { useEffect, useRef, useState } from "preact/hooks";
import type { Review } from "../../generated/review";
import { t } from "../../i18n";
import { useNow } from "../context";
import { armingMs, type Offer, offers, statusText } from "./decisions";
import type { OpenReview } from "./use-review";
import { countdown, countOf, isRunning } from "./wording";

interface Props extends Pick<OpenReview, "busy" | "decide"> {
  review: Review;
  /** The indexes of the items that are ticked on the screen. */
  kept: number[];
}

/** Says where a review stands, and offers what the owner can do about it now. */
export function DecisionBar({ review, kept, busy, decide }: Props) {
  const now = useNow(250);
  const running = isRunning(review.state);
  const waitLeft = running ? Date.parse(review.starts ?? "") - now : 0;
  const armed = useArmed(`${review.digest} ${running || review.state}`);
  const status = useRef<HTMLDivElement>(null);
  const choose = ({ decision }: Offer) => {
    status.current?.focus({ preventScroll: true });
    decide(decision);
  };
  return (
    <footer class="review-bar">
      <div class="review-status" ref={status} tabIndex={-1}>
        <span role="status">{statusText(review, waitLeft)}</span>
        {review.state === "pending" && (
          <span role="timer">{t("Expires in {time}", { time: countdown(Date.parse(review.expires) - now) })}</span>
        )}
        {waitLeft > 0 && <span role="timer">{t("Starts in {time}", { time: countdown(waitLeft) })}</span>}
        {running && waitLeft <= 0 && <Progress review={review} />}
      </div>
      {offers(review, kept, waitLeft > 0).map((offer) => (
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

function Progress({ review }: { review: Review }) {
  const chosen = review.total - countOf(review, "rejected");
  return <progress aria-label={t("Applying")} max={chosen} value={chosen - countOf(review, "queued", "applying")} />;
}

/** False for a moment after what is on offer has changed, or the tab has come into view. */
function useArmed(offered: string): boolean {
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
