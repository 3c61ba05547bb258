import { useState } from "preact/hooks";
import type { App } from "../../generated/membership";
import { t } from "../../i18n";
import { Button, LinkButton, PrimaryButton } from "../../parts/button";
import { useOwner } from "../context";
import { useMembership } from "./gate";
import { TokenFields, useTokenForm } from "./token-form";

/** The member's account in each of the team's apps. */
export function AppAccounts() {
  return (
    <section class="account-part">
      <h3>{t("Apps")}</h3>
      {useMembership().welcome.apps.map((app) => (
        <AppAccount key={app.name} app={app} />
      ))}
    </section>
  );
}

function AppAccount({ app }: { app: App }) {
  const { member, ask, refresh } = useMembership();
  const { overview, act, report } = useOwner();
  const [step, setStep] = useState<"adding" | "asking" | undefined>(undefined);
  const account = member.accounts.find((own) => own.app === app.name);
  const works = overview.connections.some(({ name, connected }) => name === app.name && connected);
  const finish = async () => {
    await Promise.all([refresh(), act({ op: "overview" })]);
    setStep(undefined);
    return undefined;
  };
  const { busy, problem, submit } = useTokenForm(app, (given) => ask({ op: "add_account", ...given }).then(finish));
  const remove = (event: MouseEvent) => {
    if (event.detail < 2) ask({ op: "remove_account", app: app.name }).then(finish, report); // not the second click of the one that asked
  };
  const cancel = <LinkButton onClick={() => setStep(undefined)}>{t("Cancel")}</LinkButton>;
  return (
    <div class="app-account" data-app={app.name}>
      <div class="app-account-row">
        <h4>{app.title}</h4>
        <bdi class="graft-muted">{account?.login ?? t("Not added")}</bdi>
        {account && !works && (
          <span class="graft-state" data-tone="warning">
            {t("Token refused")}
          </span>
        )}
        {!step && (
          <div class="feature-buttons">
            {!works && <Button onClick={() => setStep("adding")}>{t("Give a token…")}</Button>}
            {account && member.accounts.length > 1 && <Button onClick={() => setStep("asking")}>{t("Remove…")}</Button>}
          </div>
        )}
      </div>
      {step === "adding" && (
        <form class="token-form" onSubmit={submit}>
          <TokenFields app={app} problem={problem} />
          <div class="feature-buttons">
            <PrimaryButton type="submit" aria-disabled={busy}>
              {t("Save")}
            </PrimaryButton>
            {cancel}
          </div>
        </form>
      )}
      {step === "asking" && (
        <div class="graft-alert feature-buttons" data-tone="danger" role="alert">
          {t("Erase your token, reviews, notices and own history for {app}? Your features stay.", { app: app.title })}
          <Button onClick={remove}>{t("Remove")}</Button>
          {cancel}
        </div>
      )}
    </div>
  );
}
