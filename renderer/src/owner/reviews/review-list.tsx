import { StateChip } from "../../editing/state-chip";
import { useFormat } from "../../format";
import type { Listed } from "../../generated/review";
import { useOwner } from "../context";
import type { Section } from "../route";
import { headline, proposerText, subjectsText } from "./wording";

/** Every row has the same height whatever its state, so that nothing moves as reviews change. */
export function ReviewList({ reviews, section, current }: { reviews: Listed[]; section: Section; current?: string }) {
  const { go } = useOwner();
  const format = useFormat();
  return (
    <ul class="review-list">
      {reviews.map((review) => (
        <li key={review.id}>
          <button type="button" aria-current={review.id === current} onClick={() => go({ section, id: review.id })}>
            <span class="review-list-line">
              <strong>{headline(review.total, review.preview)}</strong>
              <StateChip state={review.state} />
            </span>
            <bdi>{subjectsText(review)}</bdi>
            <small class="review-list-line">
              <span>{proposerText(review)}</span>
              <time dateTime={review.created}>{format.dateTime(review.created)}</time>
            </small>
          </button>
        </li>
      ))}
    </ul>
  );
}
