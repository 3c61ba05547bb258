import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { RowActions, useSettled } from "../../editing";
import { useFormat } from "../../format";
import type { Mark, Widget } from "../../generated/view";
import type { Face } from "../../generated/widget";
import { t } from "../../i18n";
import { Icon, ToolButton } from "../../parts";
import { arrowOf } from "../direction";
import { rowName } from "./face";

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
  const settled = useSettled();
  const wanted = useRef<Mark>(undefined);
  useLayoutEffect(() => {
    if (wanted.current && document.activeElement === document.body)
      root.current?.querySelector<HTMLElement>(`[data-grip="${CSS.escape(wanted.current.key)}"]`)?.focus();
    if (settled) wanted.current = undefined; // the view that takes the move in draws the row once more
  });
  const note = (text: string, refocus?: Mark) => {
    wanted.current = refocus;
    say(text);
  };
  return [said, note];
}
