import { useEffect, useRef, useState } from "preact/hooks";
import type { Review } from "../../generated/review";
import { t } from "../../i18n";
import { useNow } from "../context";
import { armSoon, barOf, type Offer, offerKey } from "./decisions";
import type { OpenReview } from "./use-review";

interface Props extends Pick<OpenReview, "busy" | "decide"> {
  review: Review;
  /** The indexes of the items that are ticked on the screen. */
  kept: number[];
}

/** Says where a review stands, and offers what the owner can do about it now. */
export function DecisionBar({ review, kept, busy, decide }: Props) {
  const bar = barOf(review, kept, useNow(250));
  const armed = useArmed(offerKey(review));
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

function useArmed(offered: string): boolean {
  const [armedFor, arm] = useState("");
  useEffect(() => armSoon((armed) => arm(armed ? offered : "")), [offered]);
  return armedFor === offered;
}
