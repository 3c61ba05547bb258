import type { ConnectReply, ConnectRequest, Reply, Request } from "../generated/owner";
import { t } from "../i18n";
import { postBlocking } from "../session";
import { archiveIn, isArchive } from "../session/archive";

/** Storage is per origin, port included, where a cookie would also go to the app's page. */
const storageKey = "graft:owner";

function headersWith(secret = localStorage.getItem(storageKey) ?? ""): Record<string, string> {
  return { Authorization: `Bearer ${encodeURIComponent(secret)}`, "Content-Type": "application/json" };
}

export function postAndBlock(request: Request): Reply {
  return postBlocking("/api", headersWith(), request);
}

export async function post(request: Request, secret?: string): Promise<Reply> {
  const response = await send("/api", request, secret);
  return isArchive(response) ? { page: await archiveIn(response) } : replyIn(response);
}

export async function postConnect(request: ConnectRequest): Promise<ConnectReply> {
  return replyIn(await send("/connect", request));
}

function send(path: string, request: object, secret?: string): Promise<Response> {
  return fetch(path, { method: "POST", headers: headersWith(secret), body: JSON.stringify(request) }).catch(() => {
    throw new Error(t("Graft is not running. Start it again and this page will carry on."));
  });
}

async function replyIn(response: Response): Promise<{ error?: string }> {
  if (response.status !== 401) return response.json();
  return { error: t("This browser has not been let in yet. Open the owner link that Graft printed when it started.") };
}

/**
 * Moves the secret from the link into storage, out of the address bar and the history.
 * It is kept only if Graft accepts it, so that a wrong link cannot lock the owner out.
 */
export async function admitLink(): Promise<void> {
  const values = new URLSearchParams(location.hash.slice(1));
  const secret = values.get("key");
  if (secret === null) return;
  const reply = await post({ op: "overview" }, secret).catch(() => undefined);
  if (!reply) return;
  if (reply.now) localStorage.setItem(storageKey, secret);
  values.delete("key");
  history.replaceState(null, "", values.size > 0 ? `#${values}` : location.pathname);
}
