import type { Drained } from "../host/queue";

/** The most characters taken from the page in one call. */
export const MAX_DRAINED = 2_000_000;
/** The most requests that a page may have open, as in the renderer's own queue. */
const MAX_REQUESTS = 16;
/** A page may send this many requests in each window, far more than a person's clicks cause. */
const MAX_PER_WINDOW = 80;
const WINDOW_MS = 10_000;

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
export class RateLimit {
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

  release(): void {
    this.running--;
  }
}
