const sheets = new Map<string, CSSStyleSheet>();

/** Makes an element whose shadow root has Graft's styles, and whose typing the app does not hear. */
export function createShadow(name: string, css = GRAFT_STYLES): ShadowRoot {
  const sheet = sheets.get(css) ?? sheetOf(css);
  sheets.set(css, sheet);
  const root = document.createElement(name).attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  for (const type of ["keydown", "keypress", "keyup"]) root.addEventListener(type, keepKey);
  return root;
}

/** Adds styles to the app's own page, until the function returned is called. */
export function addPageStyles(css: string): () => void {
  const sheet = sheetOf(css);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  return () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  };
}

function sheetOf(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

/** Outside a shadow root an input cannot be seen, so the app would take its keys for shortcuts. */
function keepKey(event: Event): void {
  const typing = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
  if (typing || event.defaultPrevented) event.stopPropagation();
}
