import { Refused } from "../errors";
import type { Reply, Request } from "../generated/owner";
import type { Reply as PageReply, Request as PageRequest } from "../generated/page";
import { say, withReader } from "../i18n";
import { Client } from "../session/client";
import { sendingOnce } from "./repeats";

/** Carries one request to Graft. It rejects only when Graft cannot be reached. */
export type Transport = (request: Request) => Promise<Reply>;

/** Speaks the owner's protocol over any transport. */
export class OwnerClient {
  /** The page protocol, as the owner: what the board's features are followed with. */
  readonly pages: Client;
  private readonly transport: Transport;
  private skew = 0;

  /** pollMs is the pause between the requests that keep the page current. blocking is as for a Client. */
  constructor(
    transport: Transport,
    readonly pollMs: number,
    blocking?: (request: Request) => Reply,
  ) {
    this.transport = sendingOnce(transport);
    const blockingPages: Client["blocking"] = blocking && ((page) => blocking({ op: "page", page }).page ?? {});
    this.pages = new Client((page) => this.callPage(page), blockingPages, pollMs);
  }

  /** Rejects with Graft's own words when it refuses. */
  async call(request: Request): Promise<Reply> {
    const reply = await this.transport(withReader(request));
    if (reply.now) this.skew = Date.parse(reply.now) - Date.now();
    // An error without the time comes from something on the way, so Graft may yet have done what was asked.
    if (reply.error) throw reply.now ? new Refusal(reply) : new Error(reply.error);
    return reply;
  }

  /** Graft's clock, in milliseconds. */
  now(): number {
    return Date.now() + this.skew;
  }

  private async callPage(page: PageRequest): Promise<PageReply> {
    return (await this.call({ op: "page", page })).page ?? {};
  }
}

/** Graft's answer that it did not do what was asked, worded for the owner. */
export class Refusal extends Refused<Reply> {
  constructor(reply: Reply) {
    super(wordsOf(reply), reply);
  }
}

function wordsOf({ error, sentence, problems }: Reply): string | undefined {
  if (sentence) return say(sentence);
  return problems?.map(({ message, sentence }) => (sentence ? say(sentence) : message)).join("\n") ?? error;
}
