import type { RefObject } from "preact";
import { useState } from "preact/hooks";
import { RowActions, RowStatus, useEditing } from "../editing";
import { useFormat } from "../format";
import type { BoardBody } from "../generated/widget";
import { t } from "../i18n";
import { elementAt, follow } from "./placed/drag";
import { Details, Name, rowName } from "./placed/face";
import { Grip } from "./placed/grip";
import type { WidgetProps } from "./props";

/** A drag this near the board's edge scrolls it. */
const EDGE_PX = 40;
const SCROLL_PX = 16;

interface Props {
  widget: WidgetProps<BoardBody>["widget"];
  root: RefObject<HTMLElement | null>;
  index: number;
  /** The lane that the app has it in, and the one that it is drawn in. */
  home: number;
  place: number;
  accepts(lane: number): boolean;
  move(index: number, lane: number, byKey: boolean): void;
  setOver(lane: number | undefined): void;
}

export function Card({ widget, root, index, home, place, accepts, move, setOver }: Props) {
  const name = rowName(useFormat(), { widget, index });
  const mark = widget.marks?.[index];
  const movable = useEditing(widget).canEdit(mark, widget.body.field);
  const [translate, setTranslate] = useState<string>();
  const onPointerDown = (press: PointerEvent) => {
    const scroller = root.current?.parentElement;
    if (!movable || !scroller) return;
    const scrolled = scroller.scrollLeft;
    let lane: number | undefined;
    follow(press, {
      move(event) {
        scrollToward(scroller, event.clientX);
        const under = Number(elementAt(root.current, "[data-lane]", event)?.dataset.lane);
        lane = under !== place && accepts(under) ? under : undefined;
        setOver(lane);
        const sideways = event.clientX - press.clientX + scroller.scrollLeft - scrolled;
        setTranslate(`${sideways}px ${event.clientY - press.clientY}px`);
      },
      end(dropped) {
        setOver(undefined);
        setTranslate(undefined);
        if (dropped && lane !== undefined) move(index, lane, false);
      },
    });
  };
  return (
    <li
      class="graft-tile graft-lane-card"
      data-tone={mark?.tone}
      data-moved={home !== place}
      data-movable={movable}
      data-held={!!translate}
      style={{ translate }}
      onPointerDown={onPointerDown}
    >
      <Name widget={widget} index={index} />
      <Details widget={widget} index={index} />
      <RowStatus widget={widget} mark={mark} />
      <span class="graft-tile-tools">
        {movable && mark && (
          <Grip
            mark={mark}
            name={name}
            hint={t("Arrow keys move it to the next lane.")}
            onStep={({ along }) => along !== 0 && accepts(place + along) && move(index, place + along, true)}
          />
        )}
        <RowActions widget={widget} mark={mark} row={widget.rows[index]} compact />
      </span>
    </li>
  );
}

function scrollToward(scroller: Element, x: number): void {
  const { left, right } = scroller.getBoundingClientRect();
  scroller.scrollBy(SCROLL_PX * (Number(x > right - EDGE_PX) - Number(x < left + EDGE_PX)), 0);
}
