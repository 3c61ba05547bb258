import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { RowActions } from "../../editing";
import { useFormat } from "../../format";
import type { Mark, Widget } from "../../generated/view";
import type { Face } from "../../generated/widget";
import { t } from "../../i18n";
import { Icon, ToolButton } from "../../parts";
import { arrowOf } from "../direction";
import { rowName } from "./face";

/** A press that moves less than this is a click. */
const SLACK_PX = 4;

interface Drag {
  move(event: PointerEvent): void;
  /** Called once after any move: dropped is false when Escape or the browser cut the drag short. */
  end(dropped: boolean): void;
}

/** Follows the pointer from a press. It listens on the window, because what is dragged may be drawn anew on the way. */
export function follow(press: PointerEvent, drag: Drag): void {
  const onControl = (press.target as Element).closest("button:not([data-grip]), input");
  if (press.button !== 0 || onControl) return;
  press.stopPropagation();
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let [moved, over] = [false, false];
  const end = (dropped: boolean) => {
    if (moved && !over) drag.end(dropped);
    over = true;
  };
  const release = (event: PointerEvent) => {
    end(event.type === "pointerup");
    // The click that ends a drag comes before this.
    setTimeout(() => listening.abort());
  };
  const move = (event: PointerEvent) => {
    if (over) return;
    moved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > SLACK_PX;
    if (moved) drag.move(event);
  };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", release, options);
  addEventListener("pointercancel", release, options);
  addEventListener("keydown", (event) => event.key === "Escape" && end(false), options);
  addEventListener("click", (event) => moved && event.preventDefault(), options);
  addEventListener("dragstart", (event) => event.preventDefault(), options);
}

/** The first element under the pointer among those that a selector finds. */
export function elementAt(root: Element | null, selector: string, { clientX: x, clientY: y }: MouseEvent) {
  return [...(root?.querySelectorAll<HTMLElement>(selector) ?? [])].find((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return left <= x && x <= right && top <= y && y <= bottom;
  });
}

/** An arrow key, as arrowOf gives it. */
export interface Step {
  along: number;
  down: number;
  shift: boolean;
}

interface Props {
  widget: Widget & { body: { face: Face } };
  index: number;
  movable: boolean | undefined;
  /** Says what the arrow keys do. */
  hint: string;
  onStep(step: Step): void;
}

/** A row's actions, and a grip, which is the keyboard's way to drag it. */
export function TileTools({ widget, index, movable, hint, onStep }: Props) {
  const format = useFormat();
  const mark = widget.marks?.[index];
  const label = t("Move {name}", { name: rowName(format, { widget, index }) });
  const onKeyDown = (event: KeyboardEvent) => {
    const { along, down } = arrowOf(event, format.rtl);
    if ((!along && !down) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    onStep({ along, down, shift: event.shiftKey });
  };
  return (
    <span class="graft-tile-tools graft-on-screen">
      {movable && mark && (
        <ToolButton class="graft-grip" data-grip={mark.key} aria-label={label} title={hint} onKeyDown={onKeyDown}>
          <Icon name="grip" />
        </ToolButton>
      )}
      <RowActions widget={widget} mark={mark} row={widget.rows[index]} compact />
    </span>
  );
}

/** Gives what to say of the last move, and a way to note one. The moved row is drawn anew, so its grip is focused again. */
export function useMoves(root: RefObject<HTMLElement | null>): [string, (text: string, refocus?: Mark) => void] {
  const [said, say] = useState("");
  const wanted = useRef<Mark>(undefined);
  useLayoutEffect(() => {
    if (wanted.current)
      root.current?.querySelector<HTMLElement>(`[data-grip="${CSS.escape(wanted.current.key)}"]`)?.focus();
    wanted.current = undefined;
  });
  const note = (text: string, refocus?: Mark) => {
    wanted.current = refocus;
    say(text);
  };
  return [said, note];
}
