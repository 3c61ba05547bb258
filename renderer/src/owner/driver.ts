import type { Overview } from "../generated/owner";
import { pause } from "../pause";
import type { OwnerClient } from "./client";
import { isRunning } from "./reviews/wording";

/** The pause between steps of a review that is being applied. */
const STEP_PAUSE_MS = 250;
const TICK_MS = 60_000;

interface Host {
  client: OwnerClient;
  /** Runs the watches once. */
  tick(): Promise<unknown>;
  /** Called after each step of a review. */
  stepped?(): Promise<void>;
  report(error: Error): void;
}

/** In Hermes no process outlives its call, so an open pane does what a server would: it applies confirmed reviews, and runs the watches. */
export class Driver {
  private readonly applying = new Set<string>();
  private nextTick = 0;

  constructor(private readonly host: Host) {}

  get isApplying(): boolean {
    return this.applying.size > 0;
  }

  /** Give it every overview. The next one resumes a review after a failure. */
  follow({ open, features, guest }: Overview): void {
    if (guest) return;
    for (const { id, state } of open) if (isRunning(state)) void this.apply(id);
    if (Date.now() >= this.nextTick && features.some(({ watched, archived }) => watched && !archived)) void this.tick();
  }

  async apply(id: string): Promise<void> {
    if (this.applying.has(id)) return;
    this.applying.add(id);
    await this.step(id).catch(this.host.report);
    this.applying.delete(id);
  }

  private async step(id: string): Promise<void> {
    const { client, stepped } = this.host;
    for (;;) {
      const { review } = await client.call({ op: "apply", id });
      await stepped?.();
      if (!review || !isRunning(review.state)) return;
      await pause(Math.max(STEP_PAUSE_MS, Date.parse(review.starts ?? "") - client.now() || 0));
    }
  }

  private async tick(): Promise<void> {
    this.nextTick = Number.POSITIVE_INFINITY;
    await this.host.tick().catch(() => {}); // a watch or a channel that fails says so itself
    this.nextTick = Date.now() + TICK_MS;
  }
}
