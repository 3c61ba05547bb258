import { createContext, type FunctionComponent } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { Overview, Reply, Request } from "../generated/owner";
import type { Member } from "../generated/store";
import { loadLanguage } from "../session/client";
import type { OwnerClient } from "./client";
import type { Route } from "./route";

/** What a pane gives the owner's screens. */
export interface Owner {
  client: OwnerClient;
  overview: Overview;
  go(route: Route): void;
  /** Does what the owner asked and refreshes the overview. A refusal is shown, and gives undefined. */
  act(request: Request): Promise<Reply | undefined>;
  /** Shows an error, or takes the last one away. */
  report(error: Error | undefined): void;
  /** Who is signed in, and the screen about that, in a team's pane. */
  team?: { member: Member; Account: FunctionComponent };
  /** Says something in that chat, for the owner. */
  tellAgent?(text: string): void;
  /** Turns notifications on and off, in a pane that has a browser's. */
  Notifications?: FunctionComponent;
}

/** Makes an Owner's act. */
export function acting(
  client: OwnerClient,
  report: Owner["report"],
  refresh: (reply?: Reply) => unknown,
): Owner["act"] {
  return async (request) => {
    report(undefined);
    const reply = await client.call(request).catch((error: Error) => void report(error));
    await refresh(reply);
    return reply;
  };
}

export const OwnerContext = createContext<Owner | undefined>(undefined);

export function useOwner(): Owner {
  const owner = useContext(OwnerContext);
  if (!owner) throw new Error("drawn outside the owner's pane");
  return owner;
}

/** Asks again, after a delay, whenever the request or the stamp changes, showing the last reply meanwhile. */
export function useReply(request: Request | undefined, stamp = "", delayMs = 0): Reply | undefined {
  const { client, report } = useOwner();
  const [reply, setReply] = useState<Reply | undefined>(undefined);
  useEffect(() => {
    if (!request) return;
    let wanted = true;
    const ask = () =>
      client.call(request).then(
        (answer) => wanted && setReply(answer),
        (error: Error) => wanted && report(error),
      );
    const timer = setTimeout(ask, delayMs);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [JSON.stringify(request), stamp]);
  return reply;
}

/** Graft's clock, redrawing the caller as it runs. */
export function useNow(everyMs: number): number {
  const { client } = useOwner();
  const [, redraw] = useState({});
  useEffect(() => {
    const timer = setInterval(() => redraw({}), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return client.now();
}

/** Gives a language once its translations are in place. */
export function useLanguage(client: OwnerClient, wanted: string | undefined): string | undefined {
  const [loaded, setLoaded] = useState<string | undefined>(undefined);
  useEffect(() => {
    if (wanted) void loadLanguage(client.pages, wanted).then(() => setLoaded(wanted));
  }, [client, wanted]);
  return loaded;
}
