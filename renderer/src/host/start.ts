import { sendChangesWith } from "../finding/change-request";
import type { Boot } from "../generated/page";
import { Client } from "../session";
import { keepBookmark } from "./bookmark";
import { forget } from "./forget";
import { Host } from "./host";
import { lookUp } from "./page";
import { type Drained, LEASE_MS, type Port, Queue } from "./queue";
import { SameOrigin } from "./same-origin";
import { TeamOrigin } from "./team-origin";

declare global {
  interface Window {
    __graft?: Port;
  }
}

/** Each request through the queue costs its controller a process. */
const QUEUE_POLL_MS = 3_000;

/** Starts the renderer in a page that the proxy has served. */
export function startBehindProxy(boot: Boot): void {
  const transport = new (boot.team ? TeamOrigin : SameOrigin)(boot, () => {
    host.stop();
    forget();
  });
  const host = new Host(boot, new Client(transport.send, transport.sendBlocking));
  host.start();
}

/** Starts the renderer for a controller that has injected it. It lasts only while the controller keeps calling. */
export function startUnderLease(boot: Boot): void {
  window.__graft?.stop();
  const queue = new Queue();
  const host = new Host(boot, new Client(queue.send, undefined, QUEUE_POLL_MS));
  sendChangesWith(async (change) => {
    const { error } = await queue.send({ change });
    if (error) throw new Error(error);
    return "offered";
  });
  const user = whoIsShown(boot);
  let lease = setTimeout(stop, LEASE_MS);

  function stop(): void {
    clearTimeout(lease);
    host.stop();
    queue.close();
    if (window.__graft === port) delete window.__graft;
  }

  const port: Port = {
    account: boot.account,
    async exchange(answers, waitMs) {
      clearTimeout(lease);
      lease = setTimeout(stop, LEASE_MS);
      return { user, requests: await queue.exchange(answers, waitMs) };
    },
    stop,
  };
  window.__graft = port;
  if (user === "configured") host.start();
  else if (user === "other")
    forget(boot.account); // the other user may have a profile of their own
  else if (document.querySelector(boot.slots.session.login)) {
    forget();
    keepBookmark();
  }
}

function whoIsShown(boot: Boot): Drained["user"] {
  const shown = lookUp(boot.slots.user);
  if (shown === undefined) return "none";
  return shown === boot.user ? "configured" : "other";
}
