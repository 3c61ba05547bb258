import { Button } from "@hermes/plugin-sdk";
import { useEffect, useState } from "react";
import type { Request } from "../../generated/owner";
import type { Review } from "../../generated/review";
import { t } from "../../i18n";
import { armSoon, barOf, offerKey } from "../../owner/reviews/decisions";
import { usePlugin } from "./root";

interface Props {
  review: Review;
  /** The indexes of the items that are ticked on the screen. */
  kept: number[];
  busy: boolean;
  decide(decision: Omit<Request, "id">): void;
}

export function DecisionBar({ review, kept, busy, decide }: Props) {
  const bar = barOf(review, kept, useNow());
  const armed = useArmed(offerKey(review));
  return (
    <footer className="graft-bar graft-stack">
      <p role="status">{bar.status}</p>
      {bar.progress && <progress aria-label={t("Applying")} {...bar.progress} />}
      <div className="graft-row">
        <span className="graft-grow graft-muted" role="timer">
          {bar.timer}
        </span>
        {bar.offers.map(({ label, decision, primary }) => (
          <Button
            key={decision.op}
            name={decision.op}
            size="sm"
            variant={primary ? "default" : "secondary"}
            disabled={busy || !armed || decision.items?.length === 0}
            onClick={() => decide(decision)}
          >
            {label}
          </Button>
        ))}
      </div>
    </footer>
  );
}

function useNow(): number {
  const { profile } = usePlugin();
  const [now, setNow] = useState(() => profile.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(profile.now()), 250);
    return () => clearInterval(timer);
  }, [profile]);
  return now;
}

function useArmed(offered: string): boolean {
  const [armedFor, arm] = useState("");
  useEffect(() => armSoon((armed) => arm(armed ? offered : "")), [offered]);
  return armedFor === offered;
}
