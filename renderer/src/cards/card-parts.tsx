import { useMemo } from "preact/hooks";
import type { Widget } from "../generated/view";
import { Badges } from "./badge";
import { CardList } from "./card-list";
import { CardProgress } from "./card-progress";
import type { LiveBoard } from "./live-board";
import { Perched } from "./perched";
import { useGradually } from "./use-gradually";
import { type CardsWidget, type Line, linesByCard, ready } from "./widgets";

/** What each component on a card is given: a widget, and those of its rows that belong to the card. */
export interface PartProps {
  widget: CardsWidget;
  card: number;
  lines: Line[];
}

const parts = { badge: Badges, card_progress: CardProgress, card_list: CardList };

interface Props {
  board: LiveBoard;
  cards: number[];
  widgets: Widget[];
  rank: number;
}

/** Draws a feature's badges, bars and lists on the app's cards. */
export function CardParts({ board, cards, widgets, rank }: Props) {
  const dressed = useMemo(() => {
    const drawn = ready(widgets, ...Object.keys(parts)).map((widget) => ({ widget, byCard: linesByCard(widget) }));
    return cards.flatMap((card) => {
      const own = drawn.flatMap(({ widget, byCard }) => {
        const Part = parts[widget.type as keyof typeof parts];
        const lines = byCard.get(card);
        return lines ? [<Part key={widget.id} widget={widget} card={card} lines={lines} />] : [];
      });
      if (own.length === 0) return [];
      return [
        <Perched key={card} perches={board.onCards} on={card} rank={rank}>
          {own}
        </Perched>,
      ];
    });
  }, [cards, widgets, rank]);
  return useGradually(dressed);
}
