import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ConnectReply } from "../../generated/owner";
import { Themed } from "../../theme";
import { greet } from "../greet";
import { postConnect } from "../http";
import { routeOf } from "../route";
import { Connect } from "./connect";

/**
 * Draws the page that connects an account in place of the pane, where the address asks for it or Graft has nothing else to show.
 * Whatever goes wrong in finding that out, the pane says it.
 */
export function ConnectGate({ children }: { children: ComponentChildren }) {
  const [offer, setOffer] = useState<ConnectReply | undefined>(undefined);
  const isAsked = new URLSearchParams(location.hash.slice(1)).has("connect");
  const isRouted = routeOf(location.hash) !== undefined;
  useEffect(() => {
    if (isRouted) return setOffer({});
    void postConnect({ language: navigator.language })
      .catch((): ConnectReply => ({}))
      .then((reply) => {
        const isWanted = reply.apps && (isAsked || reply.empty);
        if (isWanted) greet(reply.messages);
        setOffer(isWanted ? reply : {});
      });
  }, [isAsked, isRouted]);

  if (isRouted || (offer && !offer.apps)) return <>{children}</>;
  return (
    <Themed locale={navigator.language}>
      <main class="owner">{offer?.apps && <Connect apps={offer.apps} />}</main>
    </Themed>
  );
}
