import type { Reply as BridgeReply } from "../generated/bridge";
import type { Reply, Request } from "../generated/owner";
import { t } from "../i18n";
import { OwnerClient } from "../owner/client";
import { Driver } from "../owner/driver";
import { isRunning } from "../owner/reviews/wording";
import { postToHermesBlocking, sdk } from "./sdk";

/** Each request costs Hermes a process. */
const POLL_MS = 3000;

/** The plugin's routes, for one profile. It outlives the tab, so a confirmed review goes on while another page is open. */
export class Backend {
  readonly client = new OwnerClient(
    (request) => this.carry(request),
    POLL_MS,
    (request) => postToHermesBlocking<BridgeReply>(this.pathOf("owner"), request).owner ?? {},
  );
  /** Differs between profiles, accounts and guests, who all share this browser's storage. */
  scope = "";
  /** Told why a confirmed review could not go on. */
  onFailure?: (error: Error) => void;
  private readonly driver = new Driver({
    client: this.client,
    tick: () => this.post("tick", {}),
    report: (error) => this.onFailure?.(error),
  });

  constructor(private readonly profile: string) {
    addEventListener("beforeunload", (event) => this.driver.isApplying && event.preventDefault());
  }

  private async carry(request: Request): Promise<Reply> {
    const { error, scope, owner = { error } } = await this.post("owner", request);
    if (owner.overview) {
      this.scope = `${scope}:${owner.overview.guest ?? ""}`;
      this.driver.follow(owner.overview);
    }
    if (request.op === "confirm" && owner.review && isRunning(owner.review.state))
      void this.driver.apply(owner.review.id);
    return owner;
  }

  private pathOf(route: string): string {
    return `/api/plugins/graft/${route}?${new URLSearchParams({ profile: this.profile })}`;
  }

  private post(route: string, body: object): Promise<BridgeReply> {
    const init = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    return sdk.fetchJSON<BridgeReply>(this.pathOf(route), init).catch((error: unknown) => {
      // Hermes words a reply with an error's status. Anything else is the browser's own failure to connect.
      throw error instanceof TypeError
        ? new Error(t("Hermes cannot be reached. This page will carry on when it can."))
        : error;
    });
  }
}

const backends = new Map<string, Backend>();

/** The dashboard keeps the profile that is chosen in its address. */
export function currentBackend(): Backend {
  const profile = new URLSearchParams(location.search).get("profile") ?? "";
  const backend = backends.get(profile) ?? new Backend(profile);
  backends.set(profile, backend);
  return backend;
}
