import type { Reply, Request } from "../../generated/membership";
import type { Reply as OwnerReply } from "../../generated/owner";
import { say, t } from "../../i18n";
import { postBlocking } from "../../session";
import { archiveIn, isArchive } from "../../session/archive";
import { OwnerClient } from "../client";

/** The cookie says who is signed in. This says whom the page was drawn for, and no other site can send it. */
function headersFor(member: string): Record<string, string> {
  return { "Graft-Member": member, "Content-Type": "application/json" };
}

async function post<Answer>(path: string, member: string, request: unknown): Promise<[status: number, Answer]> {
  try {
    const response = await fetch(path, { method: "POST", headers: headersFor(member), body: JSON.stringify(request) });
    return [response.status, isArchive(response) ? { page: await archiveIn(response) } : await response.json()];
  } catch {
    // The team's proxy answers with a page of its own while Graft is down.
    throw new Error(t("Graft cannot be reached just now. Try again in a moment."));
  }
}

/** Asks about the browser's own person. It rejects with Graft's own words when it refuses. */
export async function ask(request: Request, member = "nobody"): Promise<Reply> {
  const [status, reply] = await post<Reply>("/membership", member, request);
  if (reply.error) throw new Error(status === 200 ? say(reply.error) : String(reply.error));
  return reply;
}

/** Speaks the owner's protocol as a member, and tells when the browser is no longer signed in as them. */
export function clientFor(member: string, pollMs: number, onSignedOut: () => void): OwnerClient {
  const transport = async (request: unknown): Promise<OwnerReply> => {
    const [status, reply] = await post<OwnerReply>("/api", member, request);
    if (status !== 401) return reply;
    onSignedOut();
    return { error: t("You are signed out. Sign in again to carry on.") };
  };
  return new OwnerClient(transport, pollMs, (request) => postBlocking("/api", headersFor(member), request));
}
