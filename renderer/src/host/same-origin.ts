import type { Boot, Reply, Request } from "../generated/page";
import { t } from "../i18n";
import { postBlocking } from "../session";
import { archiveIn, isArchive } from "../session/archive";
import { lookUp } from "./page";

/** Half of a credential's life. */
const RENEW_AFTER_MS = 150_000;
export const TIMEOUT_MS = 90_000;
const ARCHIVE_TIMEOUT_MS = 30 * 60_000;

/** The boot that the proxy put in a page. */
export function bootIn(root: ParentNode): Boot | undefined {
  const text = root.querySelector("head > script[data-graft]")?.getAttribute("data-graft");
  return text ? JSON.parse(text) : undefined;
}

/** A transport through the proxy. It takes each new credential from a page of the app, as it took the first. */
export class SameOrigin {
  private issued = Date.now();
  private renewal?: Promise<void>;

  /** onEnd is told when the browser is no longer logged in as the configured user. */
  constructor(
    private boot: Boot,
    private readonly onEnd: () => void,
  ) {}

  readonly send = async (request: Request): Promise<Reply> => {
    if (Date.now() - this.issued > RENEW_AFTER_MS) this.renew().catch(() => undefined); // the old one still serves
    let response = await this.post(request);
    if (response.status === 401) {
      await this.renew();
      response = await this.post(request);
    }
    if (!response.ok) throw new Error(await response.text());
    return isArchive(response) ? archiveIn(response) : response.json();
  };

  readonly sendBlocking = (request: Request): Reply => postBlocking(this.boot.endpoint ?? "", this.headers(), request);

  private post(request: Request): Promise<Response> {
    const options = { method: "POST", headers: this.headers(), body: JSON.stringify(request) };
    return reach(this.boot.endpoint ?? "", options, request.archive ? ARCHIVE_TIMEOUT_MS : TIMEOUT_MS);
  }

  private headers(): Record<string, string> {
    return { "Content-Type": "application/json", "Graft-Credential": this.boot.credential ?? "" };
  }

  private renew(): Promise<void> {
    this.renewal ??= this.takeCredential().finally(() => {
      this.renewal = undefined;
    });
    return this.renewal;
  }

  private async takeCredential(): Promise<void> {
    const { address, slots, user, account } = this.boot;
    const base = new URL(address).pathname;
    // Asked first, since the app would take a logged-out visit to a page as the place to return to.
    const status = await reach(base + slots.session.status, { headers: slots.session.status_headers });
    // A user who has just been disabled gets an empty answer.
    if (status.status === 401 || (status.ok && (await status.text()) === "")) return this.end();
    const response = await reach(base + slots.session.page);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const renewed = bootIn(page);
    // Ending deletes drafts, so a page that shows nobody, such as a maintenance notice, counts as an outage.
    const isSomeoneElse = renewed ? renewed.account !== account : (lookUp(slots.user, page) ?? user) !== user;
    if (isSomeoneElse || page.querySelector(slots.session.login)) return this.end();
    if (!renewed) throw new Error(t("The app cannot be reached."));
    this.boot = renewed;
    this.issued = Date.now();
  }

  private end(): never {
    this.onEnd();
    throw new Error(t("You are no longer logged in."));
  }
}

function reach(path: string, options?: RequestInit, timeoutMs = TIMEOUT_MS): Promise<Response> {
  return fetch(path, { ...options, signal: AbortSignal.timeout(timeoutMs) }).catch(() => {
    throw new Error(t("Graft is not answering. Is graft serve running?"));
  });
}
