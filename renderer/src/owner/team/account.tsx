import { useState } from "preact/hooks";
import { useFormat } from "../../format";
import { t } from "../../i18n";
import { Button, LinkButton } from "../../parts/button";
import { useOwner } from "../context";
import { AgentKeys } from "./agent-keys";
import { AppAccounts } from "./app-accounts";
import { useMembership } from "./gate";
import { titlesOf } from "./token-form";

/** A member's own place in the team: their browsers, their agents, and the way out. */
export function Account() {
  const { member, welcome, end } = useMembership();
  const { report } = useOwner();
  const format = useFormat();
  return (
    <section class="owner-page">
      <header class="owner-page-heading">
        <div>
          <h2>
            <bdi>{member.name}</bdi>
          </h2>
          <p class="owner-meta">
            <bdi>{member.login}</bdi>
            <span>{t("Joined {date}", { date: format.date(member.joined) })}</span>
          </p>
        </div>
        <div class="feature-buttons">
          <Button onClick={() => end("sign_out").catch(report)}>{t("Sign out")}</Button>
          <Button onClick={() => end("sign_out_everywhere").catch(report)}>{t("Sign out on every device")}</Button>
        </div>
      </header>
      {welcome.apps.length > 1 && <AppAccounts />}
      <AgentKeys />
      <Leave />
    </section>
  );
}

function Leave() {
  const { welcome, end } = useMembership();
  const { report } = useOwner();
  const [step, setStep] = useState<"asking" | "erasing" | undefined>(undefined);
  const leave = (event: MouseEvent) => {
    if (event.detail > 1) return; // the second click of the one that asked
    setStep("erasing");
    end("leave").catch((error: Error) => {
      report(error);
      setStep(undefined);
    });
  };
  return (
    <section class="account-part">
      <h3>{t("Leave Graft")}</h3>
      <p class="graft-muted">
        {t(
          "Graft erases your token, features, reviews, inbox, channels and agent keys, and what you have shared. Nothing changes in {app}.",
          { app: titlesOf(welcome.apps) },
        )}
      </p>
      {!step && <Button onClick={() => setStep("asking")}>{t("Leave…")}</Button>}
      {step === "asking" && (
        <div class="graft-alert feature-buttons" data-tone="danger" role="alert">
          {t("Erase all that is yours?")} {t("This cannot be undone.")}
          <Button onClick={leave}>{t("Erase and leave")}</Button>
          <LinkButton onClick={() => setStep(undefined)}>{t("Cancel")}</LinkButton>
        </div>
      )}
      {step === "erasing" && <p role="status">{t("Erasing…")}</p>}
    </section>
  );
}
