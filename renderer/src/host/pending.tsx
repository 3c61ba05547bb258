import type { Pending } from "../generated/service";
import type { Page } from "../generated/view";
import { plural, t } from "../i18n";
import { headline, proposerText } from "../owner/reviews/wording";
import { Notice } from "../session";

/** The reviews that would change a record, each with only those changes. With no key, that is all of them. */
export function pendingOn(all: Pending[], key: string | undefined, page: Page): Pending[] {
  if (!key) return all;
  return all
    .map((review) => ({ ...review, changes: review.changes.filter((change) => change.page?.[key] === page[key]) }))
    .filter(({ changes }) => changes.length > 0);
}

export function reviewLink(pane: string | undefined, { id }: Pending): string | undefined {
  return pane && `${pane}#review=${encodeURIComponent(id)}`;
}

export function pendingText(review: Pending): string {
  return `${headline(review.changes.length, review.changes)} · ${proposerText(review)}`;
}

/** More reviews than this would push the app's own page out of view. */
const MOST_LISTED = 3;

/** Says what waits for the owner. It only leads to the pane: nothing in an app's page can confirm. */
export function PendingReviews({ reviews, pane }: { reviews: Pending[]; pane?: string }) {
  if (reviews.length === 0) return null;
  const more = reviews.length - MOST_LISTED;
  return (
    <Notice>
      <div class="graft-alert graft-pending" data-tone="warning" role="status">
        {reviews.slice(0, MOST_LISTED).map((review) => (
          <p key={review.id}>
            <strong>{t("Awaiting review")}</strong> <bdi>{pendingText(review)}</bdi>{" "}
            {pane && (
              <a href={reviewLink(pane, review)} target="_blank" rel="noopener">
                {t("Open the review")}
              </a>
            )}
          </p>
        ))}
        {more > 0 && <p>{plural(more, "{n} more review", "{n} more reviews")}</p>}
        {!pane && <p>{t("Confirm in the Graft pane in Hermes.")}</p>}
      </div>
    </Notice>
  );
}
