import { Button } from "@hermes/plugin-sdk";
import { useEffect, useState } from "react";
import type { Request } from "../../generated/owner";
import type { Review } from "../../generated/review";
import { t } from "../../i18n";
import { armingMs, offers, statusText } from "../../owner/reviews/decisions";
import { countdown, countOf, isRunning } from "../../owner/reviews/wording";
import { usePlugin } from "./root";

interface Props {
  review: Review;
  /** The indexes of the items that are ticked on the screen. */
  kept: number[];
  busy: boolean;
  decide(decision: Omit<Request, "id">): void;
}

export function DecisionBar({ review, kept, busy, decide }: Props) {
  const now = useNow();
  const running = isRunning(review.state);
  const waitLeft = running ? Date.parse(review.starts ?? "") - now : 0;
  const armed = useArmed(`${review.digest} ${running || review.state}`);
  const chosen = review.total - countOf(review, "rejected");
  return (
    <footer className="graft-bar graft-stack">
      <p role="status">{statusText(review, waitLeft)}</p>
      {running && waitLeft <= 0 && (
        <progress aria-label={t("Applying")} max={chosen} value={chosen - countOf(review, "queued", "applying")} />
      )}
      <div className="graft-row">
        <span className="graft-grow graft-muted" role="timer">
          {review.state === "pending" && t("Expires in {time}", { time: countdown(Date.parse(review.expires) - now) })}
          {waitLeft > 0 && t("Starts in {time}", { time: countdown(waitLeft) })}
        </span>
        {offers(review, kept, waitLeft > 0).map(({ label, decision, primary }) => (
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

/** False for a moment after what is on offer has changed, so that a click meant for something else cannot decide. */
function useArmed(offered: string): boolean {
  const [armedFor, arm] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => arm(offered), armingMs);
    return () => clearTimeout(timer);
  }, [offered]);
  return armedFor === offered;
}
