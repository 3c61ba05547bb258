import "./ranked-list.css";

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useFormat } from "../format";
import { t } from "../i18n";
import { IconButton } from "./button";
import { follow } from "./follow-pointer";

export interface RankedItem {
  key: string;
  /** What a screen reader calls it. */
  name: string;
  content: ComponentChildren;
}

interface Props {
  items: RankedItem[];
  label: string;
  disabled?: boolean;
  /** Gets every key in the new order, and the one that was moved. */
  onOrder(keys: string[], moved: string): void;
}

/** A numbered list that is put in order by dragging, with the arrow keys, or with each item's two buttons. */
export function RankedList({ items, label, disabled, onOrder }: Props) {
  const format = useFormat();
  const list = useRef<HTMLOListElement>(null);
  const [dragged, setDragged] = useState<{ key: string; to: number }>();
  const [said, say] = useState("");
  const shown = dragged ? moved(items, dragged.key, dragged.to) : items;

  // The browser takes the focus from an element that is moved.
  const focused = useRef<HTMLElement>(undefined);
  useLayoutEffect(() => {
    focused.current?.focus();
    focused.current = undefined;
  }, [items.map(({ key }) => key).join("\n")]);

  // A drag outlasts the drawing in which it began.
  const move = useRef<(item: RankedItem, to: number, from?: HTMLElement) => void>(() => {});
  move.current = ({ key, name }, to, from) => {
    if (!items[to] || items[to].key === key) return;
    focused.current = from;
    say(t("{name} is now number {place} of {total}.", { name, place: to + 1, total: items.length }));
    onOrder(
      moved(items, key, to).map((item) => item.key),
      key,
    );
  };
  const drag = (press: PointerEvent, item: RankedItem) => {
    // A finger on the item itself scrolls the page.
    if (disabled || (press.pointerType === "touch" && !(press.target as Element).closest("[data-grip]"))) return;
    const pressed = press.currentTarget;
    let to = items.indexOf(item);
    follow(press, {
      move({ clientY }) {
        const others = [...(list.current?.children ?? [])].filter((row) => row !== pressed);
        to = others.filter((row) => middleOf(row) < clientY).length;
        setDragged({ key: item.key, to });
      },
      end(dropped) {
        setDragged(undefined);
        if (dropped) move.current(item, to);
      },
    });
  };
  const step = (event: KeyboardEvent, item: RankedItem, index: number) => {
    const to = { ArrowUp: index - 1, ArrowDown: index + 1, Home: 0, End: items.length - 1 }[event.key];
    if (to === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    move.current(item, to, event.target as HTMLElement);
  };

  return (
    <>
      <ol ref={list} class="graft-ranked" aria-label={label} data-movable={!disabled || undefined}>
        {shown.map((item, index) => (
          <li
            key={item.key}
            data-key={item.key}
            data-dragged={item.key === dragged?.key || undefined}
            onPointerDown={(press) => drag(press, item)}
          >
            {!disabled && (
              <IconButton
                icon="grip"
                data-grip={item.key}
                label={t("Move {name}", { name: item.name })}
                title={t("Drag, or press the up and down arrow keys")}
                onKeyDown={(event) => step(event, item, index)}
              />
            )}
            <span class="graft-rank" aria-hidden="true">
              {format.number(index + 1)}
            </span>
            <div class="graft-ranked-content">{item.content}</div>
            {!disabled && (
              // The grip is the keyboard's way, so these stay out of its path.
              <span class="graft-ranked-tools">
                <IconButton
                  icon="up"
                  tabIndex={-1}
                  label={t("Move {name} up", { name: item.name })}
                  aria-disabled={index === 0}
                  onClick={() => move.current(item, index - 1)}
                />
                <IconButton
                  icon="down"
                  tabIndex={-1}
                  label={t("Move {name} down", { name: item.name })}
                  aria-disabled={index === items.length - 1}
                  onClick={() => move.current(item, index + 1)}
                />
              </span>
            )}
          </li>
        ))}
      </ol>
      <span class="graft-unseen" role="status">
        {said}
      </span>
    </>
  );
}

function moved(items: RankedItem[], key: string, to: number): RankedItem[] {
  const others = items.filter((item) => item.key !== key);
  return [...others.slice(0, to), ...items.filter((item) => item.key === key), ...others.slice(to)];
}

function middleOf(element: Element): number {
  const { top, bottom } = element.getBoundingClientRect();
  return (top + bottom) / 2;
}
