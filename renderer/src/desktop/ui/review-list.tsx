import type { Listed } from "../../generated/review";
import { headline, proposerText, subjectsText } from "../../owner/reviews/wording";
import { StateBadge, Time } from "./parts";
import { usePlugin } from "./root";

export function ReviewList({ reviews }: { reviews: Listed[] }) {
  const { profile } = usePlugin();
  return (
    <ul className="graft-list">
      {reviews.map((review) => (
        <li key={review.id}>
          <button type="button" className="graft-entry" onClick={() => profile.read(review.id)}>
            <span className="graft-row">
              <strong className="graft-grow">{headline(review.total, review.preview)}</strong>
              <StateBadge state={review.state} />
            </span>
            <bdi>{subjectsText(review)}</bdi>
            <span className="graft-muted">
              {proposerText(review)} · <Time value={review.created} zone={review.zone} />
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
