import type { Slots } from "../generated/connectors";

/** The few rules that must apply outside the shadow roots. */
export function pageStyles({ theme, chrome, style }: Slots): string {
  const variables = Object.entries(theme).map(([name, value]) => `${name}: ${value};`);
  // What a feature covers keeps its layout, since the app's scripts go on measuring it.
  return `
    graft-slot { display: block; clear: both; ${variables.join("")} }
    graft-slot[data-open] ~ * {
      visibility: hidden !important; contain: paint; height: 0 !important; min-height: 0 !important;
      margin-block: 0 !important; padding-block: 0 !important; border-block: 0 !important;
    }
    @media print { :root:has(graft-slot[data-open]) :is(${chrome}) { display: none !important; } }
    ${style}`;
}
