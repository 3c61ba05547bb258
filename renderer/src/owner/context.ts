import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { Overview, Reply, Request } from "../generated/owner";
import type { Outbox } from "./board/outbox";
import type { Desk } from "./desk";
import type { Route } from "./route";

/** What every part of the owner's page shares. */
export interface Owner {
  desk: Desk;
  outbox: Outbox;
  overview: Overview;
  /** The pane's own address, for a board's links to its reviews. Absent where Hermes shows them. */
  paneLink?: string;
  go(route: Route): void;
  /** Does what the owner asked and refreshes the overview. A refusal is shown, and gives undefined. */
  act(request: Request): Promise<Reply | undefined>;
  /** Shows an error, or takes the last one away. */
  report(error: Error | undefined): void;
}

export const OwnerContext = createContext<Owner | undefined>(undefined);

export function useOwner(): Owner {
  const owner = useContext(OwnerContext);
  if (!owner) throw new Error("drawn outside the owner's page");
  return owner;
}

/** Asks again whenever the request or the stamp changes, showing the last reply meanwhile. */
export function useReply(request: Request, stamp = ""): Reply | undefined {
  const { desk, report } = useOwner();
  const [reply, setReply] = useState<Reply | undefined>(undefined);
  useEffect(() => {
    let wanted = true;
    desk.call(request).then(
      (answer) => wanted && setReply(answer),
      (error: Error) => wanted && report(error),
    );
    return () => {
      wanted = false;
    };
  }, [JSON.stringify(request), stamp]);
  return reply;
}

/** Graft's clock, redrawing the caller as it runs. */
export function useNow(everyMs: number): number {
  const { desk } = useOwner();
  const [, redraw] = useState({});
  useEffect(() => {
    const timer = setInterval(() => redraw({}), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return desk.now();
}
