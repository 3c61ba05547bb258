import type { Preview } from "@hermes/plugin-sdk";
import { reasonOf } from "../session/client";
import { Attachment, type Standing } from "./attachment";
import type { Backend } from "./backend";
import { Store } from "./store";

interface State {
  standing: Standing | "old" | "preparing";
  /** Why the renderer could not be had, or the last check failed. */
  error?: string;
}

/** Hermes' built-in Browser. No script runs there until the owner's click calls attach. */
export class Browser extends Store<State> {
  private attachment?: Attachment;

  constructor(
    private readonly preview: Preview | undefined,
    private readonly backend: Backend,
  ) {
    super({ standing: preview ? "stopped" : "old" });
  }

  async attach(): Promise<void> {
    const { preview } = this;
    if (!preview?.isAvailable()) return this.set({ standing: "closed", error: undefined });
    this.set({ standing: "preparing", error: undefined });
    try {
      const { renderer } = await this.backend.call("/renderer");
      if (!renderer || this.state.standing !== "preparing") return;
      this.attachment = new Attachment(preview, renderer, {
        relay: async (request) => (await this.backend.call("/page", request)).page ?? {},
        report: (standing) => standing !== this.state.standing && this.set({ standing }),
      });
      await this.attachment.run();
    } catch (error) {
      this.set({ standing: "stopped", error: reasonOf(error) });
    }
  }

  /** Tries the account once more. Graft never does so unasked, since failed logins lock the user out. */
  async check(): Promise<void> {
    const error = await this.backend.call("/check").then(() => undefined, reasonOf);
    this.set({ error });
  }

  detach(): void {
    this.attachment?.stop();
  }

  /** The chat in focus is now another, whose Browser may show any site. */
  leave(): void {
    if (this.state.standing === "preparing") this.set({ standing: "moved" });
    this.attachment?.end("moved");
  }
}
