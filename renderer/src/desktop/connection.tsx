import { Button } from "@hermes/plugin-sdk";
import { useState } from "preact/hooks";
import type { Status } from "../generated/service";
import { t } from "../i18n";
import type { Browser } from "./browser";
import { Problem } from "./problem";
import { usePlugin } from "./root";
import { useStore } from "./store";

type BrowserStatus = Browser["state"]["status"];

const explanations: Record<BrowserStatus, (address: string) => string> = {
  stopped: (address) => t("Open {address} in this chat's Browser to see your features there.", { address }),
  preparing: () => t("Connecting…"),
  asking: () => t("Hermes may ask whether Graft can run scripts on this site."),
  configured: () => t("Your features are in the Browser."),
  none: () => t("Log in, in the Browser, to see your features."),
  other: () => t("Someone else is logged in, so no feature is shown."),
  refused: () => t("Graft was not allowed to run scripts on this site. Hermes asks again after a restart."),
  elsewhere: (address) => t("The Browser is on another site. Go to {address}, then try again.", { address }),
  closed: (address) =>
    t("Open {address} in this chat's Browser first. A Browser that is popped out is beyond reach; dock it again.", {
      address,
    }),
  silent: () => t("The page stopped answering. Reload it, then try again."),
  moved: () => t("You moved to another chat. Show the features again when its Browser is ready."),
  old: () => t("This Hermes Desktop is too old to show features in its Browser. Update to 0.23, or run graft serve."),
};

const attached: BrowserStatus[] = ["asking", "configured", "none", "other"];

/** The account, and whether its features are in the Browser. */
export function Connection({ connection: { app, connected, account, link, trouble } }: { connection: Status }) {
  const { browser } = usePlugin().profile;
  const { status, error } = useStore(browser);
  const [checking, setChecking] = useState(false);
  const check = async () => {
    setChecking(true);
    await browser.check();
    setChecking(false);
  };
  if (!connected) return <p class="pane-card pane-advice">{trouble ?? t("No app connected")}</p>;
  const problem = error ?? trouble;
  return (
    <div class="pane-card pane-stack" data-status={status}>
      <div class="pane-row">
        <span class="pane-dot" data-tone={problem ? "danger" : status === "configured" ? "success" : "muted"} />
        <strong>{app}</strong>
        {attached.includes(status) ? (
          <Button size="xs" variant="secondary" onClick={() => browser.detach()}>
            {t("Hide in the Browser")}
          </Button>
        ) : (
          <Button size="xs" disabled={status === "old" || status === "preparing"} onClick={() => browser.attach()}>
            {t("Show in the Browser")}
          </Button>
        )}
      </div>
      <p role="status">{explanations[status](link ?? app)}</p>
      <bdi class="graft-muted">{account}</bdi>
      {problem && <Problem>{problem}</Problem>}
      {problem && (
        <Button className="pane-end" size="xs" variant="secondary" disabled={checking} onClick={check}>
          {t("Try the connection once more")}
        </Button>
      )}
    </div>
  );
}
