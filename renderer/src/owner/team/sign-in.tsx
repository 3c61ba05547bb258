import { useState } from "preact/hooks";
import type { Welcome } from "../../generated/membership";
import { t } from "../../i18n";
import { PrimaryButton } from "../../parts/button";
import { Logo } from "../header";
import { ask } from "./http";

interface Props {
  welcome: Welcome;
  hasLeft: boolean;
  onSignedIn(): Promise<void>;
}

/** Says what Graft keeps, and takes a user name and a token. They live only in the inputs. */
export function SignIn({ welcome: { app, token_page, suspended }, hasLeft, onSignedIn }: Props) {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  const submit = async (event: SubmitEvent & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    if (busy) return; // each try counts
    const typed = new FormData(event.currentTarget);
    setBusy(true);
    try {
      await ask({ op: "sign_in", login: String(typed.get("login")), token: String(typed.get("token")) });
      await onSignedIn();
      setProblem(t("This browser did not keep you signed in. Allow cookies for this site."));
    } catch (error) {
      setProblem((error as Error).message);
    }
    setBusy(false);
  };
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
          {t("Graft can no longer use your token. Sign in with your current one, and all that is yours will be back.")}
        </p>
      ) : (
        <p>{t("Graft adds features to {app}. Nothing changes there until you confirm it here.", { app })}</p>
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
      <label>
        {t("User name")}
        <input
          class="graft-input"
          name="login"
          required
          maxLength={191}
          autoComplete="username"
          autoCapitalize="none"
          spellcheck={false}
          dir="auto"
        />
      </label>
      <label>
        {t("Personal token")}
        <input
          class="graft-input"
          name="token"
          type="password"
          required
          maxLength={500}
          autoComplete="current-password"
          aria-describedby="token-help"
          dir="ltr"
        />
      </label>
      <p id="token-help" class="graft-muted">
        {t("This is not your password.")}{" "}
        <a href={token_page} target="_blank" rel="noopener">
          {t("Find or make your token in {app}", { app })}
        </a>
      </p>
      {problem && !busy && (
        <p class="graft-alert" data-tone="danger" role="alert">
          {problem}
        </p>
      )}
      <PrimaryButton type="submit" aria-disabled={busy}>
        {t("Join or sign in")}
      </PrimaryButton>
    </form>
  );
}
