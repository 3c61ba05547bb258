import type { Item, Part } from "./schedule";

interface Props {
  item: Item;
  /** The first and the last visible day. An end beyond them has no handle. */
  from: number;
  to: number;
  onPress(press: PointerEvent, part: Part): void;
}

/** The edges by which a span is made longer or shorter. */
export function Handles({ item, from, to, onPress }: Props) {
  const handle = (part: Part, visible: boolean) =>
    item.can[part] &&
    visible && <span class="graft-resize" data-part={part} onPointerDown={(press) => onPress(press, part)} />;
  return (
    <>
      {handle("start", item.first >= from)}
      {handle("end", item.last <= to)}
    </>
  );
}
