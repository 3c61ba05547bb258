import type { Drained } from "../host/queue";
import { MAX_DRAINED, MAX_PER_WINDOW, MAX_REQUESTS, WINDOW_MS } from "./limits";

/** Reads what the page handed over. The page can forge it, so all but well-formed requests is dropped. */
export function readDrained(text: unknown): Partial<Drained> | undefined {
  if (typeof text !== "string" || text.length >= MAX_DRAINED) return undefined;
  try {
    const { user, requests = [] } = JSON.parse(text);
    return {
      user: ["configured", "other", "none"].find((known) => known === user) as Drained["user"] | undefined,
      requests: requests.slice(0, MAX_REQUESTS).filter(isRequest),
    };
  } catch {
    return undefined;
  }
}

function isRequest(entry: { id?: unknown; request?: unknown } | null): boolean {
  const request = entry?.request;
  return Number.isSafeInteger(entry?.id) && typeof request === "object" && request !== null && !Array.isArray(request);
}

/** Bounds the processes that a page can start. */
export class Allowance {
  private running = 0;
  private started: number[] = [];

  take(): boolean {
    const now = Date.now();
    this.started = this.started.filter((time) => time > now - WINDOW_MS);
    if (this.running >= MAX_REQUESTS || this.started.length >= MAX_PER_WINDOW) return false;
    this.started.push(now);
    this.running++;
    return true;
  }

  giveBack(): void {
    this.running--;
  }
}
