import type { Preview } from "@hermes/plugin-sdk";
import { messageOf } from "../errors";
import type { ChangeRequest } from "../finding/change-request";
import type { Reply } from "../generated/page";
import type { Queued } from "../host/queue";
import { Attachment, type BrowserStatus } from "./attachment";
import type { Backend } from "./backend";
import { Store } from "./store";

interface State {
  status: BrowserStatus | "old" | "preparing";
  /** The app whose pages the status is about. */
  app?: string;
  /** Why the renderer could not be had, or the last check failed. */
  error?: string;
}

/** Hermes' built-in Browser. No script runs there until the owner's click calls attach. */
export class Browser extends Store<State> {
  private attachment?: Attachment;

  constructor(
    private readonly preview: Preview | undefined,
    private readonly backend: Backend,
    private readonly offerChange: (request: ChangeRequest) => boolean,
  ) {
    super({ status: preview ? "stopped" : "old" });
  }

  /** Shows one app's features, in place of any other's. */
  async attach(app: string): Promise<void> {
    const { preview } = this;
    this.detach();
    if (!preview?.isAvailable()) return this.set({ app, status: "closed", error: undefined });
    this.set({ app, status: "preparing", error: undefined });
    try {
      const { renderer } = await this.backend.call("/renderer", { app });
      if (!renderer || this.state.status !== "preparing") return;
      this.attachment = new Attachment(preview, renderer, {
        relay: (request) => this.relay(app, request),
        report: (status) => status !== this.state.status && this.set({ status }),
      });
      await this.attachment.run();
    } catch (error) {
      this.set({ status: "stopped", error: messageOf(error) });
    }
  }

  /** The app is named last, so that a page cannot pass for another app's. */
  private async relay(app: string, { change, ...request }: Queued): Promise<Reply> {
    if (change) return this.offerChange(change) ? {} : { error: "the pane did not take the request" };
    return (await this.backend.call("/page", { ...request, in_app: app })).page ?? {};
  }

  /** Tries the account once more. Graft never does so unasked, since failed logins lock the user out. */
  async check(): Promise<void> {
    const error = await this.backend.call("/check").then(() => undefined, messageOf);
    this.set({ error });
  }

  detach(): void {
    this.attachment?.stop();
  }

  /** The chat in focus is now another, whose Browser may show any site. */
  leave(): void {
    if (this.state.status === "preparing") this.set({ status: "moved" });
    this.attachment?.end("moved");
  }
}
