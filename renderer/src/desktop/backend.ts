import type { PluginContext } from "@hermes/plugin-sdk";
import { messageOf } from "../errors";
import type { Reply } from "../generated/bridge";
import { t } from "../i18n";
import { OwnerClient } from "../owner/client";

/** Longer than the Python half waits for Graft, so that its answer is the one shown. */
const ROUTE_TIMEOUT_MS = 190_000;
/** Longer than the pause between a page's own polls, whose replies bring the overview along. */
export const POLL_MS = 6_000;

type Route = "/owner" | "/page" | "/chat" | "/check" | "/tick" | "/renderer" | "/board" | "/chat-document";
const documents: Route[] = ["/board", "/chat-document"];

/**
 * The plugin's routes, for one profile. Hermes sends each call to whichever profile is active,
 * so once that changes this is closed: it sends nothing more and its open calls never settle.
 */
export class Backend {
  closed = false;
  readonly client = new OwnerClient(async (request) => (await this.call("/owner", request)).owner ?? {}, POLL_MS);

  constructor(
    private readonly ctx: PluginContext,
    private readonly onReply: (reply: Reply) => void,
  ) {}

  async call(path: Route, body?: object): Promise<Reply> {
    if (this.closed) return never();
    const reply = await this.ctx
      .rest<Reply>(path, {
        method: documents.includes(path) ? "GET" : "POST",
        body,
        timeoutMs: ROUTE_TIMEOUT_MS,
      })
      .catch((error: unknown): Reply => ({ version: 0, error: explain(error) }));
    if (!this.closed) this.onReply(reply);
    if (this.closed) return never();
    if (reply.error) throw new Error(reply.error);
    return reply;
  }
}

function never(): Promise<never> {
  return new Promise(() => {});
}

function explain(error: unknown): string {
  const message = messageOf(error);
  return /\b40[45]: /.test(message)
    ? t("Graft is not enabled for this profile. Run “hermes plugins enable graft”, then restart Hermes.")
    : message;
}
