import { useMemo } from "preact/hooks";
import type { Widget } from "../generated/view";
import { Badges } from "./badge";
import { CardList } from "./card-list";
import { CardProgress } from "./card-progress";
import { Decoration } from "./decoration";
import type { LiveBoard } from "./live-board";
import { useGradually } from "./use-gradually";
import { linesByCard, ready } from "./widgets";

const parts = { badge: Badges, card_progress: CardProgress, card_list: CardList };

interface Props {
  board: LiveBoard;
  cards: number[];
  widgets: Widget[];
  rank: number;
}

/** Draws a feature's badges, bars and lists on the app's cards. */
export function CardParts({ board, cards, widgets, rank }: Props) {
  const decorations = useMemo(() => {
    const drawn = ready(widgets, ...Object.keys(parts)).map((widget) => ({ widget, byCard: linesByCard(widget) }));
    return cards.flatMap((card) => {
      const own = drawn.flatMap(({ widget, byCard }) => {
        const Part = parts[widget.type as keyof typeof parts];
        const lines = byCard.get(card);
        return lines ? [<Part key={widget.id} widget={widget} card={card} lines={lines} />] : [];
      });
      if (own.length === 0) return [];
      return [
        <Decoration key={card} roots={board.onCards} on={card} rank={rank}>
          {own}
        </Decoration>,
      ];
    });
  }, [cards, widgets, rank]);
  return useGradually(decorations);
}
