import type { Reply, Request } from "../generated/owner";
import { Client } from "../session";

/** Carries one request to Graft. It rejects only when Graft cannot be reached. */
export type Transport = (request: Request) => Promise<Reply>;

/** Speaks the owner's protocol over any transport. */
export class Desk {
  /** The page protocol, as the owner: what the board's features are followed with. */
  readonly pages: Client;
  private skew = 0;

  /** beatMs is the pause between the requests that keep the page current. */
  constructor(
    private readonly transport: Transport,
    readonly beatMs: number,
  ) {
    this.pages = new Client(async (page) => (await this.call({ op: "page", page })).page ?? {}, beatMs);
  }

  /** Rejects with Graft's own words when it refuses. */
  async call(request: Request): Promise<Reply> {
    const reply = await this.transport(request);
    if (reply.now) this.skew = Date.parse(reply.now) - Date.now();
    if (reply.error) throw new Refusal(reply.error, reply.problems);
    return reply;
  }

  /** Graft's clock, in milliseconds. */
  now(): number {
    return Date.now() + this.skew;
  }
}

export class Refusal extends Error {
  constructor(
    message: string,
    readonly problems: Reply["problems"] = [],
  ) {
    super(message);
  }
}
