import { useEffect, useRef, useState } from "preact/hooks";
import type { Listed } from "../../generated/review";
import { plural, t } from "../../i18n";
import { Refusal } from "../client";
import { useOwner } from "../context";
import { Empty } from "../notices";
import type { ScreenProps } from "../route";
import { ReviewList } from "./review-list";
import { ReviewPanel } from "./review-panel";
import "./reviews.css";

/** The reviews that need the owner. One that arrives joins the end of the list and opens only when chosen. */
export function OpenReviews({ id, listOnly }: ScreenProps) {
  const { overview } = useOwner();
  const reviews = useSteadyList(overview.open);
  const [onArrival] = useState(!listOnly && overview.open.length === 1 ? overview.open[0]?.id : undefined);
  const current = id ?? onArrival;
  return (
    <div class="owner-split">
      <section class="owner-side" aria-label={t("Reviews")}>
        <WaitSetting />
        <ReviewList reviews={reviews} section="reviews" current={current} />
      </section>
      {current ? (
        <ReviewPanel key={current} id={current} />
      ) : overview.open.length > 0 ? (
        <Empty title={plural(overview.open.length, "{n} review awaits you", "{n} reviews await you")}>
          <p>{t("Choose one to see exactly what it would change.")}</p>
        </Empty>
      ) : (
        <Empty title={t("Nothing awaits you")}>
          <p>{t("Changes proposed in a feature or by the agent appear here. Nothing is written until you confirm.")}</p>
        </Empty>
      )}
    </div>
  );
}

/** Keeps a review in its place, with its outcome, after it has ended. One that Graft withholds is dropped. */
function useSteadyList(open: Listed[]): Listed[] {
  const { client, report, overview } = useOwner();
  const seen = useRef(new Map<string, Listed>()).current;
  const [, redraw] = useState({});
  for (const review of open) seen.set(review.id, review);

  // A renewal or an undo changes the outcome of one that has ended.
  useEffect(() => {
    let wanted = true;
    for (const ended of [...seen.values()].filter(({ id }) => !open.some((review) => review.id === id))) {
      client
        .call({ op: "review", id: ended.id })
        .then(
          ({ review }) =>
            wanted && review && seen.set(ended.id, { ...ended, state: review.state, altered_to: review.altered_to }),
        )
        .catch((error: Error) => (error instanceof Refusal ? wanted && seen.delete(ended.id) : report(error)))
        .finally(() => wanted && redraw({}));
    }
    return () => {
      wanted = false;
    };
  }, [overview.stamp]);
  return [...seen.values()];
}

/** The seconds that the owner may choose to have for cancelling. */
const waits = [0, 4, 8];

function WaitSetting() {
  const { overview, act } = useOwner();
  if (overview.guest) return null;
  return (
    <label class="review-wait">
      {t("Time to cancel after confirming")}
      <select
        class="graft-input"
        value={String(overview.wait)}
        onChange={(event) => act({ op: "set_wait", seconds: Number(event.currentTarget.value) })}
      >
        {waits.map((seconds) => (
          <option key={seconds} value={String(seconds)}>
            {seconds === 0 ? t("None") : plural(seconds, "{n} second", "{n} seconds")}
          </option>
        ))}
      </select>
    </label>
  );
}
