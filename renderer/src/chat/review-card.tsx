import "../owner/owner.css";
import "../owner/reviews/reviews.css";

import { useEffect, useState } from "preact/hooks";
import { Omitted, outcomeText } from "../editing/outcome";
import { StateChip } from "../editing/state-chip";
import { messageOf } from "../errors";
import { createDates } from "../format/dates";
import type { ReviewCard as Card } from "../generated/page";
import { currentLanguage, plural, say, t } from "../i18n";
import { ItemBody } from "../owner/reviews/item-list";
import { countOf, headline, isRunning, proposerText } from "../owner/reviews/wording";
import { LinkButton } from "../parts";
import { type Client, Notice } from "../session";

const OPEN_POLL_MS = 2_000;
/** A review that has an outcome can still be undone or proposed again. */
const SETTLED_POLL_MS = 15_000;
/** More changes than this are folded away. The pane shows them all before anything is confirmed. */
const MOST_UNFOLDED = 8;

/** A review's changes, before and after, as its state moves on. It cannot decide anything, and leads to the pane for that. */
export function ReviewCard({ client, id, pane }: { client: Client; id: string; pane: string }) {
  const { review, trouble } = useFollowedReview(client, id);
  return (
    <Notice>
      {trouble && (
        <p class="graft-alert" data-tone="danger" role="alert">
          {review ? t("This may be out of date: {reason}", { reason: trouble }) : trouble}
        </p>
      )}
      {review ? <Review review={review} pane={pane} /> : !trouble && <p role="status">{t("Loading…")}</p>}
    </Notice>
  );
}

function Review({ review, pane }: { review: Card; pane: string }) {
  const [unfolded, unfold] = useState(false);
  const { items, state } = review;
  const expiry = createDates(currentLanguage(), review.zone, Date.now()).dateTime(review.expires);
  const listed = unfolded ? items : items.slice(0, MOST_UNFOLDED);
  return (
    <article class="review" data-state={state} aria-labelledby="review-title">
      <header class="review-heading">
        <div class="review-title">
          <h2 id="review-title">{headline(review.total, items)}</h2>
          <StateChip state={state} />
        </div>
        <p class="owner-meta">
          <span>{proposerText(review)}</span>
          {state === "pending" && <span>{t("Expires: {time}", { time: expiry })}</span>}
        </p>
        {review.note && (
          <figure class="review-reason">
            <figcaption>{t("Your note to the agent")}</figcaption>
            <blockquote dir="auto">{review.note}</blockquote>
          </figure>
        )}
      </header>
      {review.caveats && (
        <p class="graft-alert" data-tone="warning">
          {review.caveats.map(say).join(" ")}
        </p>
      )}
      {review.omitted && <Omitted omitted={review.omitted} />}
      <ol class="review-items">
        {listed.map((item) => (
          <li key={item.index}>
            <ItemBody item={item} zone={review.zone} />
            {item.state !== state && <StateChip state={item.state} />}
          </li>
        ))}
        {listed.length < items.length && (
          <li>
            <LinkButton onClick={() => unfold(true)}>
              {plural(items.length - listed.length, "and {n} more", "and {n} more")}
            </LinkButton>
          </li>
        )}
      </ol>
      <footer class="review-bar">
        <p class="review-status" role="status">
          {statusText(review)}
        </p>
        <a
          class={state === "pending" ? "graft-button graft-primary" : "graft-button"}
          href={`${pane}#review=${review.awaits ?? review.id}`}
        >
          {review.awaits ? t("Open the later review") : t("Open the review")}
        </a>
      </footer>
    </article>
  );
}

function statusText(review: Card): string {
  const { state, total, dropped = 0 } = review;
  if (state === "pending") return t("Nothing is written until you confirm in Graft's pane.");
  return outcomeText({ total, dropped, applied: countOf(review, "applied"), undone: countOf(review, "undone") });
}

function useFollowedReview(client: Client, id: string): { review?: Card; trouble?: string } {
  const [followed, setFollowed] = useState<{ review?: Card; trouble?: string }>({});
  useEffect(() => {
    let timer: number | undefined;
    let wanted = true;
    const ask = async (watch: boolean) => {
      const next: typeof followed = await client.call({ review: id, watch }).then(
        ({ review }) => ({ review, trouble: undefined }),
        (failure) => ({ trouble: messageOf(failure) }),
      );
      if (!wanted) return;
      setFollowed((last) => ({ ...last, ...next }));
      timer = setTimeout(() => ask(true), isSettled(next.review) ? SETTLED_POLL_MS : OPEN_POLL_MS);
    };
    void ask(false);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [client, id]);
  return followed;
}

function isSettled(review: Card | undefined): boolean {
  return review !== undefined && review.state !== "pending" && !isRunning(review.state) && !review.awaits;
}
