import type { ChangeRequest } from "../finding/change-request";
import type { Reply, Request } from "../generated/page";
import { t } from "../i18n";

/** How long the renderer stays in the page after its controller's last exchange. */
export const LEASE_MS = 12_000;
/** The most requests that may be waiting or unanswered. */
const MAX_OPEN = 16;
const MAX_WAIT_MS = 2_000;
const REPLY_TIMEOUT_MS = 60_000;

/** A request for Graft, or one for the controller itself: to ask the owner to send a change to their agent. */
export type Queued = Request & { change?: ChangeRequest };

/** Graft's reply to a request, or why the controller could not get one. */
export type Answer = { id: number; reply: Reply } | { id: number; error: string };

export interface Drained {
  /** Whom the page shows as logged in. Only for the configured user is anything drawn or asked. */
  user: "configured" | "other" | "none";
  requests: Array<{ id: number; request: Request }>;
}

/** What a controller finds at `window.__graft` once it has injected the renderer, until the lease ends. */
export interface Port {
  /** The boot's account, by which a controller knows its own renderer. */
  account: string;
  /**
   * Renews the lease, delivers answers and takes the waiting requests. With none, it waits up to waitMs for one.
   * A later exchange ends the wait of an earlier one.
   */
  exchange(answers: Answer[], waitMs: number): Promise<Drained>;
  /** Restores the page at once. */
  stop(): void;
}

/** A transport for a page that cannot reach Graft: requests wait here until a controller takes them. */
export class Queue {
  private lastId = 0;
  private readonly waiting: Drained["requests"] = [];
  private readonly open = new Map<number, (answer: Answer) => void>();
  private wake?: () => void;

  readonly send = (request: Queued): Promise<Reply> =>
    new Promise((resolve, reject) => {
      if (this.open.size >= MAX_OPEN) throw new Error(t("Graft is busy. Try again in a moment."));
      const id = ++this.lastId;
      const timer = setTimeout(() => this.settle({ id, error: t("Graft did not answer.") }), REPLY_TIMEOUT_MS);
      this.open.set(id, (answer) => {
        clearTimeout(timer);
        if ("reply" in answer) resolve(answer.reply);
        else reject(new Error(answer.error));
      });
      this.waiting.push({ id, request });
      this.wake?.();
    });

  async exchange(answers: Answer[], waitMs: number): Promise<Drained["requests"]> {
    this.wake?.();
    for (const answer of answers) this.settle(answer);
    if (this.waiting.length === 0) await this.nextRequest(Math.min(waitMs, MAX_WAIT_MS));
    return this.waiting.splice(0).filter(({ id }) => this.open.has(id));
  }

  close(): void {
    for (const id of this.open.keys()) this.settle({ id, error: t("Graft did not answer.") });
    this.wake?.();
  }

  private nextRequest(waitMs: number): Promise<void> {
    return new Promise((resolve) => {
      this.wake = resolve;
      setTimeout(resolve, waitMs);
    });
  }

  private settle(answer: Answer): void {
    this.open.get(answer.id)?.(answer);
    this.open.delete(answer.id);
  }
}
