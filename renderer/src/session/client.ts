import type { Reply, Request } from "../generated/page";

/** Carries one request to Graft. It rejects only when Graft cannot be reached. */
export type Transport = (request: Request) => Promise<Reply>;

/** Speaks the page protocol over any transport. */
export class Client {
  constructor(private readonly transport: Transport) {}

  /** Rejects with Graft's own words when it refuses. */
  async call(request: Request): Promise<Reply> {
    const reply = await this.transport(request);
    if (reply.error) throw new Error(reply.error);
    return reply;
  }
}
