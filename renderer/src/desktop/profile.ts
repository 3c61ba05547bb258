import * as sdk from "@hermes/plugin-sdk";
import { type ChangeRequest, MAX_WISH } from "../finding/change-request";
import type { Reply as BridgeReply } from "../generated/bridge";
import type { Overview } from "../generated/owner";
import { Driver } from "../owner/driver";
import { Backend, POLL_MS } from "./backend";
import { Browser } from "./browser";
import { Store } from "./store";

interface State {
  overview?: Overview;
  /** Why the last poll failed. */
  trouble?: Error;
  /** Why Graft refused what the owner last asked for. */
  refusal?: Error;
  /** The id of the review on the screen. Only the owner's own click replaces it with another. */
  reading?: string;
  /** What the owner last asked the board to show. */
  board?: { feature?: string };
  /** A request from a page or the board, which waits for the owner to send it. */
  offeredChange?: ChangeRequest;
  /** What draws a result of graft_show, once Graft has given it. */
  chatDocument?: string;
}

/** All that the plugin holds for one profile and account. Another starts afresh, so nothing carries over. */
export class Profile extends Store<State> {
  readonly key = Math.random();
  readonly backend: Backend;
  readonly browser: Browser;
  scope?: string;
  private poll?: number;
  /** Asking also tells Graft that this Desktop can draw in its chat, so it is done before any result is there. */
  private needsChatDocument = Boolean(sdk.TOOL_MEDIA_RENDERER_AREA);
  private readonly offered = new Set<string>();
  private readonly driver: Driver;

  constructor(
    ctx: sdk.PluginContext,
    private readonly onReplaced: () => void,
  ) {
    super({});
    this.backend = new Backend(ctx, (reply) => this.take(reply));
    this.browser = new Browser(ctx.preview, this.backend, (request) => this.offerChange(request));
    this.driver = new Driver({
      client: this.backend.client,
      tick: () => this.backend.call("/tick"),
      stepped: () => this.refresh(),
      report: this.report,
    });
    void this.refresh();
  }

  close(): void {
    this.backend.closed = true;
    this.browser.leave();
    clearTimeout(this.poll);
  }

  async refresh(): Promise<void> {
    await this.backend.client.call({ op: "overview" }).catch((trouble: Error) => this.set({ trouble }));
    this.pollLater();
  }

  readonly report = (refusal: Error | undefined): void => this.set({ refusal });

  /**
   * Puts a request before the owner, and says whether it did. A page can forge one, so it is made one visible line,
   * and never replaces another that the owner may have read and be about to send.
   */
  offerChange({ feature, wish }: ChangeRequest): boolean {
    const isKnown = this.state.overview?.features.some(({ feature_id }) => feature_id === feature);
    if (!isKnown || this.state.offeredChange || typeof wish !== "string" || wish.length > MAX_WISH) return false;
    const visible = wish.replace(/\s+/g, " ").replace(/[\p{C}\p{Default_Ignorable_Code_Point}]/gu, "");
    this.set({ offeredChange: { feature, wish: visible } });
    sdk.host.revealPane?.("graft:pane");
    return true;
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
      this.set({ overview: owner.overview, trouble: undefined });
      this.pollLater();
      this.driver.follow(owner.overview);
      this.offerReview(owner.overview);
      if (this.needsChatDocument) void this.fetchChatDocument();
    }
  }

  private async fetchChatDocument(): Promise<void> {
    this.needsChatDocument = false;
    const reply = await this.backend.call("/chat-document").catch(() => undefined);
    this.needsChatDocument = !reply;
    this.set({ chatDocument: reply?.chat_document });
  }

  /** Opens a new review, unless the owner is reading another. */
  private offerReview({ open }: Overview): void {
    const fresh = open.find(({ id, state }) => state === "pending" && !this.offered.has(id));
    for (const { id } of open) this.offered.add(id);
    if (fresh && !this.state.reading) this.set({ reading: fresh.id });
  }
}
