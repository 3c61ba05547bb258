import type { Reply, Request } from "../generated/owner";
import { say } from "../i18n";
import { Client } from "../session";
import type { EntryStore } from "../widgets/input/entering";

/** Carries one request to Graft. It rejects only when Graft cannot be reached. */
export type Transport = (request: Request) => Promise<Reply>;

/** Speaks the owner's protocol over any transport. */
export class Desk {
  /** The page protocol, as the owner: what the board's features are followed with. */
  readonly pages: Client;
  private readonly entries = new Map<string, EntryStore>();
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
    if (reply.error) throw new Refusal(reply.sentence ? say(reply.sentence) : reply.error, reply.problems);
    return reply;
  }

  /** The same store each time, so that unsaved text is still there after a look at another tab. */
  entriesOf(id: string): EntryStore {
    const store = this.entries.get(id) ?? {
      save: async (entry) => (await this.call({ op: "enter", id, entry })).entered,
      texts: new Map(),
    };
    this.entries.set(id, store);
    return store;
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
