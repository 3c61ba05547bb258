import { useState } from "preact/hooks";
import type { App, Welcome } from "../../generated/membership";
import { t } from "../../i18n";
import { PrimaryButton } from "../../parts/button";
import { AppTabs } from "../for-each-app";
import { cameFrom, Logo } from "../header";
import { ask } from "./http";
import { TokenFields, titlesOf, useTokenForm } from "./token-form";

interface Props {
  welcome: Welcome;
  hasLeft: boolean;
  onSignedIn(): Promise<void>;
}

/** Says what Graft keeps, and takes the token of one of the team's apps. */
export function SignIn({ welcome: { apps, suspended }, hasLeft, onSignedIn }: Props) {
  const [chosen, choose] = useState(() => apps.find(({ token_page }) => cameFrom(token_page))?.name);
  const app = apps.find(({ name }) => name === chosen) ?? (apps[0] as App);
  const { busy, problem, submit } = useTokenForm(app, async (given) => {
    await ask({ op: "sign_in", ...given });
    await onSignedIn();
    return t("This browser did not keep you signed in. Allow cookies for this site.");
  });
  return (
    <form class="sign-in" onSubmit={submit}>
      <Logo />
      {hasLeft && (
        <p class="graft-alert" data-tone="success" role="status">
          {t("You have left, and all that was yours is erased.")}
        </p>
      )}
      {suspended ? (
        <p class="graft-alert" data-tone="warning" role="status">
          {t("Graft can no longer use your token. Sign in with your current one, and all that is yours will be back.")}{" "}
          {t("With a new token, your agents need new keys.")}
        </p>
      ) : (
        <p>
          {t("Graft adds features to {app}. Nothing changes there until you confirm it here.", { app: titlesOf(apps) })}
        </p>
      )}
      <section aria-labelledby="kept">
        <h2 id="kept">{t("What Graft keeps when you join")}</h2>
        <ul>
          <li>
            {t(
              "Your name and your token, encrypted. With it, Graft reads as you and makes the changes that you confirm.",
            )}
          </li>
          <li>{t("Your features, reviews, inbox, channels and agent keys, until you leave.")}</li>
          <li>{t("A copy of your projects and their history, shown only to those who may read them.")}</li>
        </ul>
        <p class="graft-muted">{t("Whoever runs this server can read all of that, and could use your token.")}</p>
      </section>
      <AppTabs apps={apps} current={app.name} onChoose={choose} />
      {apps.length > 1 && (
        <p class="graft-muted">
          {t("Join once, with any one app. You can add the others afterwards, under Settings > Account.")}
        </p>
      )}
      <TokenFields key={app.name} app={app} problem={problem} />
      <PrimaryButton type="submit" aria-disabled={busy}>
        {t("Join or sign in")}
      </PrimaryButton>
    </form>
  );
}
