import type { PluginContext } from "@hermes/plugin-sdk";
import type { Reply as BridgeReply } from "../generated/bridge";
import type { Overview, Reply, Request } from "../generated/owner";
import type { Review } from "../generated/review";
import { isRunning, stampOf } from "../owner/reviews/wording";
import { pause } from "./attachment";
import { Backend, messageOf } from "./backend";
import { Browser } from "./browser";
import { POLL_MS, STEP_PAUSE_MS } from "./limits";
import { Store } from "./store";

interface State {
  overview?: Overview;
  /** Why the last poll failed. */
  trouble?: string;
  /** Why Graft refused what the owner last asked for. */
  refusal?: string;
  /** The review on the screen. Only the owner's own click replaces it with another. */
  reading?: Review;
}

/** All that the plugin holds for one profile and account. Another starts afresh, so nothing carries over. */
export class Profile extends Store<State> {
  readonly key = Math.random();
  readonly backend: Backend;
  readonly browser: Browser;
  scope?: string;
  private skew = 0;
  private poll?: number;
  /** The stamp at which the review on the screen was last read. */
  private readAt?: string;
  private readonly offered = new Set<string>();
  private readonly applying = new Set<string>();

  constructor(
    ctx: PluginContext,
    private readonly onReplaced: () => void,
  ) {
    super({});
    this.backend = new Backend(ctx, (reply) => this.take(reply));
    this.browser = new Browser(ctx.preview, this.backend);
    void this.refresh();
  }

  close(): void {
    this.backend.closed = true;
    this.browser.leave();
    clearTimeout(this.poll);
  }

  /** Graft's clock, in milliseconds. */
  now(): number {
    return Date.now() + this.skew;
  }

  async refresh(): Promise<void> {
    await this.backend.owner({ op: "overview" }).catch((error: unknown) => this.set({ trouble: messageOf(error) }));
    this.pollLater();
  }

  /** Does what the owner asked for. A refusal is shown in the pane, and gives undefined. */
  async act(request: Request): Promise<Reply | undefined> {
    this.set({ refusal: undefined });
    return this.backend.owner(request).catch((error: unknown) => void this.set({ refusal: messageOf(error) }));
  }

  async read(id: string): Promise<void> {
    const reading = (await this.act({ op: "review", id }))?.review;
    if (reading) this.set({ reading });
  }

  /** Sends a decision about a review. One that makes a new review, as an undo does, leads there. */
  async decide(id: string, decision: Request): Promise<void> {
    const review = (await this.act({ id, ...decision }))?.review;
    if (review && this.state.reading?.id === id) this.set({ reading: review });
    if (review && isRunning(review.state)) void this.apply(review.id);
    await this.refresh();
  }

  private pollLater(): void {
    clearTimeout(this.poll);
    if (this.backend.closed) return;
    this.poll = setTimeout(() => (document.hidden ? this.pollLater() : this.refresh()), POLL_MS);
  }

  /** Sees every reply, whoever asked for it. */
  private take({ scope, owner }: BridgeReply): void {
    this.scope ??= scope;
    if (scope && scope !== this.scope) {
      this.onReplaced();
    } else if (owner?.overview) {
      if (owner.now) this.skew = Date.parse(owner.now) - Date.now();
      this.set({ overview: owner.overview, trouble: undefined });
      this.pollLater();
      this.follow(owner.overview);
    }
  }

  private follow(overview: Overview): void {
    const { open } = overview;
    for (const { id, state } of open) if (isRunning(state)) void this.apply(id);
    const { reading } = this.state;
    const fresh = open.find(({ id, state }) => state === "pending" && !this.offered.has(id));
    for (const { id } of open) this.offered.add(id);
    if (!reading) {
      if (fresh) void this.update(fresh.id, stampOf(overview, fresh.id), () => !this.state.reading);
      return;
    }
    const stamp = stampOf(overview, reading.id);
    if (stamp !== this.readAt) void this.update(reading.id, stamp, () => this.state.reading === reading);
  }

  /** A failure is left to the next poll, which shows it. */
  private async update(id: string, stamp: string, stillWanted: () => boolean): Promise<void> {
    const reply = await this.backend.owner({ op: "review", id }).catch(() => undefined);
    if (!reply?.review || !stillWanted()) return;
    this.readAt = stamp;
    this.set({ reading: reply.review });
  }

  /** No process outlives its call, so the pane drives a confirmed review step by step. The next overview resumes it after a failure. */
  private async apply(id: string): Promise<void> {
    if (this.applying.has(id)) return;
    this.applying.add(id);
    try {
      await this.step(id);
      await this.refresh();
    } catch (error) {
      this.set({ refusal: messageOf(error) });
    }
    this.applying.delete(id);
  }

  private async step(id: string): Promise<void> {
    for (;;) {
      const { review } = await this.backend.owner({ op: "apply", id });
      if (review && this.state.reading?.id === id) this.set({ reading: review });
      if (!review || !isRunning(review.state)) return;
      await pause(Math.max(STEP_PAUSE_MS, Date.parse(review.starts ?? "") - this.now() || 0));
    }
  }
}
