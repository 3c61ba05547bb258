import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ConnectReply } from "../../generated/owner";
import { Themed } from "../../theme";
import { greet } from "../greet";
import { postConnect } from "../http";
import { routeOf } from "../route";
import { Connect } from "./connect";
import { Connectable } from "./link";

/**
 * Draws the page that connects an account in place of the pane, where the address asks for it or Graft has nothing else to show.
 * Whatever goes wrong in finding that out, the pane says it.
 */
export function ConnectGate({ children }: { children: ComponentChildren }) {
  const [offer, setOffer] = useState<(ConnectReply & { view: string }) | undefined>(undefined);
  const isAsked = new URLSearchParams(location.hash.slice(1)).has("connect");
  const isRouted = routeOf(location.hash) !== undefined;
  const isWanted = (reply: ConnectReply) => !isRouted && reply.apps && (isAsked || reply.empty);
  // Someone who comes from the pane keeps its language.
  const language = offer?.served ? document.documentElement.lang : navigator.language;
  const view = `${isAsked} ${isRouted}`;
  useEffect(() => {
    let isCurrent = true;
    void postConnect(isRouted ? {} : { language })
      .catch((): ConnectReply => ({}))
      .then((reply) => {
        if (!isCurrent) return;
        if (isWanted(reply)) greet(reply.messages, language);
        setOffer({ ...reply, view });
      });
    return () => {
      isCurrent = false;
    };
  }, [view]);

  const fresh = offer?.view === view ? offer : undefined;
  if (isRouted || (fresh ? !isWanted(fresh) : offer && !isAsked)) {
    return <Connectable.Provider value={offer?.apps ?? []}>{children}</Connectable.Provider>;
  }
  return (
    <Themed locale={language}>
      <main class="owner">{fresh?.apps && <Connect apps={fresh.apps} isFirst={!fresh.served} />}</main>
    </Themed>
  );
}
