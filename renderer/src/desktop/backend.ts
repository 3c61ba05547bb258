import type { PluginContext } from "@hermes/plugin-sdk";
import type { Reply } from "../generated/bridge";
import type * as owner from "../generated/owner";
import { t } from "../i18n";
import { Refusal } from "../owner/refusal";
import { sendingOnce } from "../owner/repeats";
import { ROUTE_TIMEOUT_MS } from "./limits";

/**
 * The plugin's routes, for one profile. Hermes sends each call to whichever profile is active,
 * so once that changes this is closed: it sends nothing more and its open calls never settle.
 */
export class Backend {
  closed = false;
  private readonly sendOwner = sendingOnce(async (request) => (await this.call("/owner", request)).owner ?? {});

  constructor(
    private readonly ctx: PluginContext,
    private readonly onReply: (reply: Reply) => void,
  ) {}

  async call(path: "/owner" | "/page" | "/check" | "/renderer" | "/board", body?: object): Promise<Reply> {
    if (this.closed) return never();
    const reply = await this.ctx
      .rest<Reply>(path, {
        method: path === "/renderer" || path === "/board" ? "GET" : "POST",
        body,
        timeoutMs: ROUTE_TIMEOUT_MS,
      })
      .catch((error: unknown): Reply => ({ version: 0, error: explain(error) }));
    if (!this.closed) this.onReply(reply);
    if (this.closed) return never();
    if (reply.error) throw new Error(reply.error);
    return reply;
  }

  /** Rejects with Graft's own words when it refuses. */
  async owner(request: owner.Request): Promise<owner.Reply> {
    const reply = await this.sendOwner(request);
    if (reply.error) throw new Refusal(reply);
    return reply;
  }
}

function never(): Promise<never> {
  return new Promise(() => {});
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function explain(error: unknown): string {
  const message = messageOf(error);
  return /\b40[45]: /.test(message)
    ? t("Graft is not enabled for this profile. Run “hermes plugins enable graft”, then restart Hermes.")
    : message;
}
