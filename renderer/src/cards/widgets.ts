import type { Field, Mark, Row, Widget } from "../generated/view";
import type { CardsBody, ColumnsBody } from "../generated/widget";

export type CardsWidget = Widget & { body: CardsBody };
export type ColumnsWidget = Widget & { body: ColumnsBody };

/** One row of a widget, with its mark. */
export interface Line {
  row: Row;
  mark: Mark | undefined;
  /** Whether a draft brings the row in, changes it or takes it out. */
  drafted?: "added" | "changed" | "gone";
}

/** What each component on a card is given: a widget, and those of its rows that belong to the card. */
export interface PartProps {
  widget: CardsWidget;
  card: number;
  lines: Line[];
}

const onBoard = ["badge", "card_progress", "card_list", "highlight", "card_filter", "card_order", "column_figure"];

/** Whether a widget decorates the app's board, instead of standing in a panel. */
export function isOnBoard(widget: Widget): boolean {
  return onBoard.includes(widget.type);
}

/** The widgets of some types that have their data. */
export function ready<T extends CardsWidget | ColumnsWidget = CardsWidget>(widgets: Widget[], ...types: string[]): T[] {
  return widgets.filter((widget): widget is T => widget.state === "ready" && types.includes(widget.type));
}

/** The fields that are drawn on a card. */
export function shownFields({ fields, body }: CardsWidget): Field[] {
  return body.shows?.flatMap((shown) => fields.findLast(({ name }) => name === shown) ?? []) ?? [];
}

export function linesByCard({ rows, marks, body, difference }: CardsWidget): Map<number, Line[]> {
  const lines = new Map<number, Line[]>();
  const add = (card = 0, line: Line) => lines.set(card, [...(lines.get(card) ?? []), line]);
  rows.forEach((row, i) => {
    const mark = marks?.[i];
    add(body.cards[i], { row, mark, drafted: mark?.added ? "added" : mark?.was && "changed" });
  });
  for (const { row, mark, on } of difference?.gone ?? []) add(on?.[0], { row, mark, drafted: "gone" });
  return lines;
}
