import "./theme.css";

/** Prints the tab without the dashboard around it, which would cut it off at the window's height. */
const PRINT_STYLES = `@media print {
  :has(.graft-tab) { display: block !important; overflow: visible !important; height: auto !important; max-height: none !important; background: none !important; }
  :has(.graft-tab) > :not(.graft-tab, :has(.graft-tab)) { display: none !important; }
}`;

export function addPrintStyles(): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(PRINT_STYLES);
  document.adoptedStyleSheets.push(sheet);
}

/**
 * The styles take their colours from the dashboard's variables. Those do not say whether a theme is light or dark,
 * which tones and the browser's own controls must know. It returns the function that stops following.
 */
export function followTheme(host: HTMLElement): () => void {
  const update = () => {
    host.style.colorScheme = isLight(getComputedStyle(host).getPropertyValue("--background-base")) ? "light" : "dark";
  };
  const observer = new MutationObserver(update);
  observer.observe(document.documentElement, { attributeFilter: ["style"] });
  update();
  return () => observer.disconnect();
}

/** A theme may write a colour in any notation, so the browser paints it. */
function isLight(color: string): boolean {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  if (!canvas) return false;
  canvas.fillStyle = color;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return 0.299 * red + 0.587 * green + 0.114 * blue > 128;
}
