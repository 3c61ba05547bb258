import type { Board } from "../generated/connectors";
import { setOrder } from "./effects";

/**
 * In a list that is shown in another order, shows the app's gap for a dragged card beside the card that the app
 * has put it next to. What the viewer sees is then where the card goes in the app's own order too.
 * onDrop is told when the gap leaves such a list for good.
 */
export function watchGap(slots: Board, around: Element, onDrop: () => void): () => void {
  const { placeholder } = slots;
  if (!placeholder) return () => undefined;
  let pointerY = 0;
  const track = (event: PointerEvent) => {
    pointerY = event.clientY;
  };
  const moves = new MutationObserver((changes) => {
    for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes])) {
      if (node instanceof HTMLElement && node.matches(`[data-graft-ordered] > ${placeholder}`)) {
        placeGap(node, slots, pointerY);
      }
    }
    if (changes.some((change) => closesGap(change, placeholder))) onDrop();
  });
  moves.observe(around, { childList: true, subtree: true });
  addEventListener("pointermove", track, { passive: true });
  return () => {
    moves.disconnect();
    removeEventListener("pointermove", track);
  };
}

function closesGap({ target, removedNodes }: MutationRecord, placeholder: string): boolean {
  const isGap = (node: Node) => node instanceof Element && !node.isConnected && node.matches(placeholder);
  return target instanceof Element && target.matches("[data-graft-ordered]") && [...removedNodes].some(isGap);
}

function placeGap(gap: HTMLElement, slots: Board, pointerY: number): void {
  const neighbours = [neighbour(gap, "previousElementSibling", slots), neighbour(gap, "nextElementSibling", slots)];
  const [nearest] = neighbours
    .filter((card) => card !== null)
    .sort((a, b) => distance(a, pointerY) - distance(b, pointerY));
  setOrder(gap, nearest?.style.order ?? "");
}

function neighbour(from: Element, side: "previousElementSibling" | "nextElementSibling", slots: Board) {
  let card = from[side];
  while (card?.matches(`${slots.dragged}, [data-graft-hidden]`)) card = card[side];
  return card as HTMLElement | null;
}

function distance(card: Element, y: number): number {
  const { top, bottom } = card.getBoundingClientRect();
  return Math.max(top - y, y - bottom, 0);
}
