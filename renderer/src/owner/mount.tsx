import { render } from "preact";
import { adoptStyles } from "../theme/adopt";
import { App } from "./app";
import { OwnerClient, type Transport } from "./client";
import type { Route, Section } from "./route";

/** Slower than the web page's, because a host may pay a process for each request. */
const pollMs = 3000;
/** Reviews are left to the host's own pane, which also applies them. */
const sections: Section[] = ["board", "features", "templates"];

/** Draws the board inside another program, without touching its address. It returns the function that leads it to a route. */
export function mountOwner(host: HTMLElement, transport: Transport, locale: string): (route?: Route) => void {
  const root = host.attachShadow({ mode: "open" });
  adoptStyles(root);
  const client = new OwnerClient(transport, pollMs);
  const draw = (route?: Route) =>
    render(<App client={client} sections={sections} route={route} onRoute={draw} locale={locale} />, root);
  return draw;
}
