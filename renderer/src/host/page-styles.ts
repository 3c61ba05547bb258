import { boardStyles } from "../cards";
import type { Slots } from "../generated/connectors";

/** The few rules that must apply outside the shadow roots. Adding any makes the browser go through the whole page. */
export function pageStyles(slots: Slots): string {
  const { board, style } = slots;
  return `
    graft-slot { display: block; clear: both; ${themeOf(slots)} }
    ${board ? boardStyles(board) : ""}
    ${style}`;
}

/** The declarations that give one of Graft's elements the app's colours. */
export function themeOf({ theme }: Slots): string {
  return Object.entries(theme)
    .map(([name, value]) => `${name}: ${value};`)
    .join("");
}

/**
 * The rules for while a feature covers the app's content. Left in place, they would restyle a whole board whenever a slot
 * beside it went away. What is covered keeps its layout, since the app's scripts go on measuring it.
 */
export function coverStyles({ chrome, unrelated }: Slots): string {
  return `
    graft-slot[data-open] ~ * {
      visibility: hidden !important; contain: paint; height: 0 !important; min-height: 0 !important;
      margin-block: 0 !important; padding-block: 0 !important; border-block: 0 !important;
    }
    ${unrelated ? `${unrelated} { display: none; }` : ""}
    @media print { :root:has(graft-slot[data-open]) :is(${chrome}) { display: none !important; } }`;
}
