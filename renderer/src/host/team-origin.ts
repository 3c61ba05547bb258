import type { Boot, Reply, Request } from "../generated/page";
import { t } from "../i18n";
import { postBlocking } from "../session";
import { TIMEOUT_MS } from "./same-origin";

/**
 * A transport through a team's proxy. While Graft is down, the app or the team's HTTPS proxy answers in its place.
 * Such an answer is only ever an outage: it is never shown, and ends nothing.
 */
export class TeamOrigin {
  /** onEnd is told when the browser is no longer logged in as the member whose page this is. */
  constructor(
    private readonly boot: Boot,
    private readonly onEnd: () => void,
  ) {}

  readonly send = async (request: Request): Promise<Reply> => {
    const response = await fetch(this.boot.endpoint ?? "", {
      method: "POST",
      headers: this.headers(),
      body: JSON.stringify(request),
      redirect: "error",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(outage);
    if (response.headers.has("Graft-Ended")) {
      this.onEnd();
      throw new Error(t("You are no longer logged in."));
    }
    return response.ok ? response.json().catch(outage) : outage();
  };

  readonly sendBlocking = (request: Request): Reply => {
    try {
      return postBlocking(this.boot.endpoint ?? "", this.headers(), request);
    } catch {
      return outage();
    }
  };

  /** The last keeps the app, if the request reaches it, from taking this for a page to return to after a login. */
  private headers(): Record<string, string> {
    return {
      "Content-Type": "application/json",
      "Graft-Credential": this.boot.credential ?? "",
      "X-Requested-With": "XMLHttpRequest",
    };
  }
}

function outage(): never {
  throw new Error(t("Graft is not answering just now. The rest of this page still works."));
}
