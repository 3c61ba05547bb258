import { useEffect, useRef, useState } from "preact/hooks";
import { Omitted } from "../../editing/outcome";
import { StateChip } from "../../editing/state-chip";
import type { Review } from "../../generated/review";
import { say, t } from "../../i18n";
import { LinkButton } from "../../parts/button";
import { useOwner } from "../context";
import { AppName } from "../for-each-app";
import { Empty } from "../notices";
import { DecisionBar } from "./decision-bar";
import { ReviewEffect } from "./effect";
import { ItemList } from "./item-list";
import { NoteForm } from "./note-form";
import { Created } from "./review-list";
import { Ticks, useReview } from "./use-review";
import { cautions, headline, proposerText } from "./wording";

/** One review, from proposal to receipt. Give it the id as its key, so that nothing carries over to another. */
export function ReviewPanel({ id }: { id: string }) {
  const { review, error, busy, decide } = useReview(id);
  const { act } = useOwner();
  const [ticks] = useState(() => new Ticks(act));
  const [, redraw] = useState({});
  const [alterIndex, setAltering] = useState<number | undefined>(undefined);
  const [noting, setNoting] = useState(false);
  if (!review) return error ? <Empty title={t("This review cannot be shown")}>{error.message}</Empty> : <div />;

  const kept = ticks.kept(review);
  const altering = review.items.find((item) => item.index === alterIndex && item.can_alter)?.index;
  const tick = (items: number[], keep: boolean) => {
    ticks.set(id, items, keep);
    redraw({});
  };
  return (
    <article class="review" data-state={review.state} aria-labelledby="review-title">
      <ReviewHeading review={review} />
      {review.total > 1 && review.next.includes("confirm") && cautions(review.items).length > 0 && (
        <p class="graft-alert" data-tone="warning">
          {cautions(review.items).join(" ")}
        </p>
      )}
      {review.caveats && (
        <p class="graft-alert" data-tone="warning">
          {review.caveats.map(say).join(" ")}
        </p>
      )}
      {review.omitted && <Omitted omitted={review.omitted} />}
      <ItemList
        review={review}
        kept={kept}
        onTick={tick}
        altering={altering}
        onAlter={setAltering}
        busy={busy}
        decide={decide}
      />
      {review.next.includes("confirm") && <ReviewEffect review={review} kept={kept} />}
      {noting ? (
        <NoteForm review={review} onClose={() => setNoting(false)} />
      ) : (
        // A value that is typed and not yet reviewed must not be taken for the one that is confirmed.
        <DecisionBar
          review={review}
          kept={kept}
          busy={busy || altering !== undefined}
          decide={decide}
          onNote={() => setNoting(true)}
        />
      )}
    </article>
  );
}

function ReviewHeading({ review }: { review: Review }) {
  const { go } = useOwner();
  const title = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    // In Hermes a review opens by itself, and must not take the keyboard from the chat.
    if (document.activeElement?.matches("body, .graft *")) title.current?.focus();
  }, []);
  const origin = review.undoes ?? review.renews ?? review.alters;
  return (
    <header class="review-heading">
      <div class="review-title">
        <h2 id="review-title" ref={title} tabIndex={-1}>
          {headline(review.total, review.items)}
        </h2>
        <StateChip state={review.state} />
      </div>
      <p class="owner-meta">
        <span>{proposerText(review)}</span>
        {review.alters && <span>{t("Altered by you")}</span>}
        <Created review={review} />
        <AppName account={review.account} />
        <bdi>{review.account}</bdi>
        <code>{review.id}</code>
        {origin && (
          <LinkButton onClick={() => go({ section: "history", id: origin })}>{t("Earlier review")}</LinkButton>
        )}
      </p>
      {review.reason && (
        <figure class="review-reason">
          <figcaption>{t("In the agent's own words, which Graft has not checked")}</figcaption>
          <blockquote dir="auto">{review.reason}</blockquote>
        </figure>
      )}
      {review.note && (
        <figure class="review-reason">
          <figcaption>{t("Your note to the agent")}</figcaption>
          <blockquote dir="auto">{review.note}</blockquote>
        </figure>
      )}
    </header>
  );
}
