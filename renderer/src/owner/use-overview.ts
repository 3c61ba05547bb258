import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import type { Overview } from "../generated/owner";
import { moveLinks } from "../parts";
import type { OwnerClient } from "./client";
import { isRunning } from "./reviews/wording";

const runningPollMs = 400;
const hiddenPollMs = 10_000;

interface Polled {
  overview?: Overview;
  /** Why the last poll failed. The overview is then the last one read. */
  trouble?: Error;
}

/** Polls the overview, faster while a review is being applied. */
export function useOverview(client: OwnerClient): Polled & { refresh(): Promise<void> } {
  const [polled, setPolled] = useState<Polled>({});
  const latest = useRef({ asked: 0, timer: 0 });

  const refresh = useCallback(async () => {
    clearTimeout(latest.current.timer);
    const asked = ++latest.current.asked;
    const next: Polled = await client.call({ op: "overview" }).catch((trouble: Error) => ({ trouble }));
    if (asked !== latest.current.asked) return;
    for (const { address, link } of next.overview?.connections ?? []) if (address && link) moveLinks(address, link);
    setPolled((last) => ({ overview: next.overview ?? last.overview, trouble: next.trouble }));
    const running = next.overview?.open.some(({ state }) => isRunning(state));
    const pause = document.hidden ? hiddenPollMs : running ? runningPollMs : client.pollMs;
    latest.current.timer = setTimeout(refresh, pause);
  }, [client]);

  useEffect(() => {
    void refresh();
    document.addEventListener("visibilitychange", refresh);
    return () => {
      document.removeEventListener("visibilitychange", refresh);
      clearTimeout(latest.current.timer);
      latest.current.asked++;
    };
  }, [refresh]);
  return { ...polled, refresh };
}
