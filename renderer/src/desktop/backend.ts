import type { PluginContext } from "@hermes/plugin-sdk";
import type { Reply } from "../generated/bridge";
import type * as owner from "../generated/owner";
import { t } from "../i18n";
import { ROUTE_TIMEOUT_MS } from "./limits";

/**
 * The plugin's routes, for one profile. Hermes sends each call to whichever profile is active,
 * so once that changes this is closed: it sends nothing more and its open calls never settle.
 */
export class Backend {
  closed = false;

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
    const reply = (await this.call("/owner", request)).owner ?? {};
    if (!reply.error) return reply;
    const details = (reply.problems ?? []).map(problemText).filter((text) => !reply.error?.includes(text));
    throw new Error([reply.error, ...details].join("\n"));
  }
}

function never(): Promise<never> {
  return new Promise(() => {});
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function problemText(problem: { message: string; hint?: string }): string {
  return problem.hint ? `${problem.message} (${problem.hint})` : problem.message;
}

function explain(error: unknown): string {
  const message = messageOf(error);
  return /\b40[45]: /.test(message)
    ? t("Graft is not enabled for this profile. Run “hermes plugins enable graft”, then restart Hermes.")
    : message;
}
