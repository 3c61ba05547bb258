import { render } from "preact";
import { App } from "./app";
import { Desk, type Transport } from "./desk";
import type { Route, Section } from "./route";

/** Slower than the web page's, because a host may pay a process for each request. */
const beatMs = 3000;
/** Reviews are left to the host's own pane, which also applies them. */
const sections: Section[] = ["board", "features", "templates"];

/** Draws the board inside another program, without touching its address. It returns the function that removes it. */
export function mountOwner(host: HTMLElement, transport: Transport, { locale }: { locale?: string }): () => void {
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  adoptStyles(root);
  const desk = new Desk(transport, beatMs);
  const draw = (route?: Route) =>
    render(<App desk={desk} sections={sections} route={route} onRoute={draw} locale={locale} />, root);
  draw();
  return () => render(null, root);
}

export function adoptStyles(root: Document | ShadowRoot): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(GRAFT_STYLES);
  root.adoptedStyleSheets = [sheet];
}
