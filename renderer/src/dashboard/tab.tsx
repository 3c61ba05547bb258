import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { App } from "../owner/app";
import { allSections, fragmentOf, type Route, routeOf } from "../owner/route";
import { adoptStyles } from "../theme/adopt";
import { type Backend, currentBackend } from "./backend";
import { sdk } from "./sdk";
import { followTheme } from "./theme";

const sections = allSections.filter((section) => section !== "account");

/** A component of the dashboard's React. It holds the same pane as `graft serve` shows, in a shadow root that keeps their styles apart. */
export function Tab(): unknown {
  const { createElement, useEffect, useRef } = sdk.React;
  const host = useRef<HTMLElement>(null);
  const { locale } = sdk.useI18n();
  useEffect(() => (host.current ? mount(host.current, locale) : undefined), [locale]);
  return createElement("div", { ref: host, className: "graft-tab" });
}

function mount(host: HTMLElement, locale: string): () => void {
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  adoptStyles(root);
  const stopFollowing = followTheme(host);
  root.addEventListener("click", aimLink);
  // The dashboard puts the chosen profile back into its address only after it has drawn a page.
  const timer = setTimeout(() => render(<Pane backend={currentBackend()} locale={locale} />, root));
  return () => {
    clearTimeout(timer);
    stopFollowing();
    render(null, root);
  };
}

function Pane({ backend, locale }: { backend: Backend; locale: string }) {
  const [route, setRoute] = useState(() => routeOf(location.hash));
  const [failure, setFailure] = useState<Error | undefined>(undefined);
  useEffect(() => {
    const follow = () => setRoute(routeOf(location.hash));
    backend.onFailure = setFailure;
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, [backend]);
  return (
    <App
      client={backend.client}
      sections={sections}
      route={route}
      onRoute={(route: Route) => location.assign(fragmentOf(route))}
      locale={locale}
      paneLink={ownAddress()}
      storageScope={() => backend.scope}
      failure={failure}
    />
  );
}

function ownAddress(): string {
  return location.origin + location.pathname + location.search;
}

/** A link into the tab stays in this window, and any other leaves the dashboard open. */
function aimLink({ target }: Event): void {
  const link = (target as Element).closest("a[href^=http]");
  link?.setAttribute("target", link.getAttribute("href")?.startsWith(`${ownAddress()}#`) ? "_self" : "_blank");
}
