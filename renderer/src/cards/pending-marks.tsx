import { useMemo } from "preact/hooks";
import type { Pending } from "../generated/service";
import { pendingOn, pendingText, reviewLink } from "../host/pending";
import { t } from "../i18n";
import { Decoration } from "./decoration";
import type { LiveBoard } from "./live-board";

interface Props {
  board: LiveBoard;
  cards: number[];
  /** The page key of a card's record. */
  pageKey: string;
  pending: Pending[];
  pane?: string;
}

/** Marks each card that a pending review would change, before any feature's badges. */
export function PendingMarks({ board, cards, pageKey, pending, pane }: Props) {
  const marked = useMemo(() => {
    const changed = new Set(pending.flatMap(({ changes }) => changes.map(({ page }) => page?.[pageKey])));
    return cards
      .filter((card) => changed.has(card))
      .map((card) => ({ card, reviews: pendingOn(pending, pageKey, { [pageKey]: card }) }));
  }, [pending, cards]);
  return (
    <>
      {marked.map(({ card, reviews }) => (
        <Decoration key={card} roots={board.onCards} on={card} rank={-1}>
          <a
            class="graft-card-badge graft-card-pending"
            data-shade="warning"
            href={reviews[0] && reviewLink(pane, reviews[0])}
            target="_blank"
            rel="noopener"
            title={reviews.map(pendingText).join("\n")}
          >
            {t("Awaiting review")}
          </a>
        </Decoration>
      ))}
    </>
  );
}
