import { useState } from "preact/hooks";
import type { App, Request } from "../../generated/membership";
import { currentLanguage, t } from "../../i18n";

/** Sends what TokenFields hold, once at a time, since each try counts. send may give a problem of its own. */
export function useTokenForm(app: App, send: (given: Omit<Request, "op">) => Promise<string | undefined>) {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<{ app: string; text?: string } | undefined>(undefined);
  const submit = async (event: SubmitEvent & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    if (busy) return;
    const typed = new FormData(event.currentTarget);
    const given = {
      app: app.name,
      login: String(typed.get("login") ?? ""),
      token: String(typed.get("token")),
      zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      language: navigator.language,
    };
    setBusy(true);
    setProblem({ app: app.name, text: await send(given).catch((error: Error) => error.message) });
    setBusy(false);
  };
  return { busy, submit, problem: !busy && problem?.app === app.name ? problem.text : undefined };
}

/** Takes a token, with the user name if the app needs one. They live only in the inputs. */
export function TokenFields({ app, problem }: { app: App; problem?: string }) {
  return (
    <>
      {app.takes_login && (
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
      )}
      <label>
        {t("Personal token")}
        <input
          class="graft-input"
          name="token"
          type="password"
          required
          maxLength={500}
          autoComplete="current-password"
          aria-describedby={`token-help-${app.name}`}
          dir="ltr"
        />
      </label>
      <p id={`token-help-${app.name}`} class="graft-muted">
        {t("This is not your password.")}{" "}
        <a href={app.token_page} target="_blank" rel="noopener">
          {t("Find or make your token in {app}", { app: app.title })}
        </a>
      </p>
      {problem && (
        <p class="graft-alert" data-tone="danger" role="alert">
          {problem}
        </p>
      )}
    </>
  );
}

export function titlesOf(apps: App[]): string {
  return new Intl.ListFormat(currentLanguage()).format(apps.map(({ title }) => title));
}
