import { Refused } from "../errors";
import type { Reply, Request } from "../generated/page";
import { type Messages, say, setLanguage, withReader } from "../i18n";
import { Follower } from "./follower";

/** Carries one request to Graft. It rejects only when Graft cannot be reached. */
export type Transport = (request: Request) => Promise<Reply>;

/** Speaks the page protocol over any transport. */
export class Client {
  /** Shared by everything on the page, so that one request at each poll serves them all. */
  readonly follower: Follower;
  /** When each feature's latest view was asked for, by performance.now(). */
  readonly viewed = new Map<string, number>();
  readonly blocking: ((request: Request) => Reply) | undefined;

  /**
   * blocking is the transport for when the page must wait, if there is one.
   * pollMs is the pause between the requests that keep open views fresh.
   */
  constructor(
    private readonly transport: Transport,
    blocking: Client["blocking"],
    pollMs = 2_000,
  ) {
    this.blocking = blocking && ((request) => blocking(withReader(request)));
    this.follower = new Follower((request) => this.call(request), pollMs);
  }

  /** Rejects with Graft's own words when it refuses. */
  async call(request: Request): Promise<Reply> {
    const asked = performance.now();
    const reply = await this.transport(withReader(request));
    if (reply.error) throw new Refused(reply.sentence ? say(reply.sentence) : reply.error, reply);
    for (const { feature } of request.looks ?? []) this.viewed.set(feature, asked);
    return reply;
  }
}

/** Makes t() speak a language, such as pt-BR. What Graft has not translated, or cannot send now, stays English. */
export async function loadLanguage(client: Client, tag: string): Promise<void> {
  const language = /^[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-\d{3})?\b/i.exec(tag)?.[0] ?? "en";
  const reply = language.startsWith("en") ? undefined : await client.call({ language }).catch(() => undefined);
  setLanguage(language, (reply?.messages ?? {}) as Messages);
}

/** Posts JSON and holds up the page until the reply is there. Only printing needs it: the browser does not wait for a promise. */
export function postBlocking<Reply>(path: string, headers: Record<string, string>, body: unknown): Reply {
  const request = new XMLHttpRequest();
  request.open("POST", path, false);
  for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
  request.send(JSON.stringify(body));
  if (request.status !== 200) throw new Error(request.responseText);
  return JSON.parse(request.responseText);
}
