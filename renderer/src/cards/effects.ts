import type { Board } from "../generated/connectors";
import type { Widget } from "../generated/view";
import { ready } from "./widgets";

/** What some widgets do to the app's own card elements. */
export interface Effects {
  hidden: Set<number>;
  /** Each holds cards in order. A later one settles what the earlier ones leave open. */
  orders: number[][];
  /** By style, then by card: a tone. */
  highlights: Record<string, Map<number, string>>;
}

const styles = ["tint", "edge", "outline", "fade"];

/** Where widgets disagree about a card, the first wins. */
export function effectsOf(widgets: Widget[]): Effects {
  const highlights = Object.fromEntries(styles.map((style) => [style, new Map<number, string>()]));
  for (const { body, marks } of ready(widgets, "highlight")) {
    const tones = highlights[body.style ?? ""];
    for (const [i, card] of body.cards.entries()) if (!tones?.has(card)) tones?.set(card, marks?.[i]?.tone ?? "");
  }
  return {
    hidden: new Set(ready(widgets, "card_filter").flatMap(({ body }) => body.hidden ?? [])),
    orders: ready(widgets, "card_order").map(({ body }) => body.cards),
    highlights,
  };
}

/**
 * Marks the cards, and never moves or removes one: the app reads a dropped card's position from its place
 * among its siblings, which therefore stays the true one.
 */
export function applyEffects(cards: Map<number, HTMLElement>, { hidden, orders, highlights }: Effects): void {
  const ranks = new Map([...new Set(orders.flat())].map((card, i, all) => [card, String(i - all.length)]));
  for (const [id, card] of cards) {
    mark(card, "hidden", hidden.has(id) ? "" : undefined);
    for (const style of styles) mark(card, style, highlights[style]?.get(id));
    setOrder(card, ranks.get(id) ?? "");
    if (card.parentElement) mark(card.parentElement, "ordered", orders.length > 0 ? "" : undefined);
  }
}

export function setOrder(element: HTMLElement, order: string): void {
  if (element.style.order === order) return;
  element.style.order = order;
  if (element.getAttribute("style") === "") element.removeAttribute("style");
}

function mark(element: Element, name: string, value: string | undefined): void {
  const attribute = `data-graft-${name}`;
  if (value === undefined) element.removeAttribute(attribute);
  else if (element.getAttribute(attribute) !== value) element.setAttribute(attribute, value);
}

/** Cards keep pale colours in a dark theme, so these do too: a fill and a line for each tone. */
const tones = {
  danger: ["#ffb4ab", "#b3261e"],
  warning: ["#ffd666", "#8a5a00"],
  success: ["#a6e3b0", "#1b6b34"],
  info: ["#aed4ff", "#175cb0"],
  accent: ["#d8c4ff", "#6236c9"],
  muted: ["#dcdcdc", "#5c5c5c"],
};

/** Rules for the app's own page. The shadow roots on cards inherit the colours from it. */
export function boardStyles({ card, compact, dragged }: Board): string {
  const colours = Object.entries(tones);
  return `
    graft-card { ${colours.map(([tone, [fill, line]]) => `--graft-card-${tone}: ${fill}; --graft-card-${tone}-line: ${line};`).join("")} }
    ${colours
      .map(
        ([tone, [fill, line]]) => `
          [data-graft-tint="${tone}"] { background-color: ${fill} !important; border-color: ${line} !important; color: #1f1f1f; }
          [data-graft-edge="${tone}"] { --graft-edge: ${line}; }
          [data-graft-outline="${tone}"] { outline: 3px solid ${line}; outline-offset: -3px; }`,
      )
      .join("")}
    ${card.selector}[data-graft-edge] { border-inline-start: 6px solid var(--graft-edge) !important; }
    [data-graft-fade]:not(:hover, :focus-within) { opacity: 0.4; }
    [data-graft-hidden]${dragged ? `:not(${dragged})` : ""} { display: none !important; }
    [data-graft-ordered] { display: flex; flex-direction: column; }
    [data-graft-ordered] > * { flex: none; }
    ${compact ? `${card.selector} > ${compact} ~ graft-card { --graft-card-lines: none; }` : ""}`;
}
