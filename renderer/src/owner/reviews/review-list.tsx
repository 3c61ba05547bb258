import { StateChip } from "../../editing/state-chip";
import { useFormat } from "../../format";
import { createDates } from "../../format/dates";
import type { Heading, Listed } from "../../generated/review";
import { useOwner } from "../context";
import { AppName } from "../for-each-app";
import type { Section } from "../route";
import { headline, proposerText, subjectsText } from "./wording";

/** Every row has the same height whatever its state, so that nothing moves as reviews change. */
export function ReviewList({ reviews, section, current }: { reviews: Listed[]; section: Section; current?: string }) {
  const { go } = useOwner();
  return (
    <ul class="review-list">
      {reviews.map((review) => (
        <li key={review.id}>
          <button type="button" aria-current={review.id === current} onClick={() => go({ section, id: review.id })}>
            <span class="review-list-line">
              <strong>{headline(review.total, review.preview)}</strong>
              {/* Its outcome is that of the review that replaced it, which would otherwise seem to have happened twice. */}
              <StateChip state={review.altered_to ? "replaced" : review.state} />
            </span>
            <bdi>{subjectsText(review)}</bdi>
            <small class="review-list-line">
              <span>{proposerText(review)}</span>
              <AppName account={review.account} />
              <Created review={review} />
            </small>
          </button>
        </li>
      ))}
    </ul>
  );
}

/** When a review was proposed, in the same zone as the times in its changes. */
export function Created({ review: { created, zone } }: { review: Heading }) {
  const dates = createDates(useFormat().locale, zone, Date.now());
  return <time dateTime={created}>{dates.dateTime(created)}</time>;
}
