import "./palette.css";

const PALETTE_SIZE = 8;

/** The style that sets --ink. Past the end of the palette its colours come again, paler and then darker. */
export function ink(colour: number, tone?: string): Record<string, string> {
  const plain = `var(--graft-series-${colour % PALETTE_SIZE})`;
  const shade = `color-mix(in srgb, ${plain} 50%, ${colour < 2 * PALETTE_SIZE ? "#fff" : "#000"})`;
  return { "--ink": tone ? `var(--graft-fill-${tone})` : colour < PALETTE_SIZE ? plain : shade };
}

export function percent(share: number): string {
  return `${share * 100}%`;
}
