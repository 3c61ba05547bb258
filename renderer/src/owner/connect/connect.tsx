import "./connect.css";

import { useEffect, useRef, useState } from "preact/hooks";
import type { ConnectableApp, ConnectField, ConnectReply } from "../../generated/owner";
import { say, t } from "../../i18n";
import { PrimaryButton } from "../../parts/button";
import { Logo } from "../header";
import { postConnect } from "../http";
import { fragmentOf } from "../route";

const pollMs = 1000;
/** Waits for a pause in typing. */
const typingMs = 200;
const storageKey = "graft:connect";

/** What outlasts a reload. A secret lives only in its input. */
interface Typed {
  app?: string;
  /** By app, and then by field. */
  values?: Record<string, Record<string, string>>;
}

/** Takes the account of one of some apps, and then leads to the templates. */
export function Connect({ apps, isFirst }: { apps: ConnectableApp[]; isFirst: boolean }) {
  const [typed, setTyped] = useState<Typed>(() => JSON.parse(sessionStorage.getItem(storageKey) ?? "{}"));
  const [busy, setBusy] = useState(false);
  const [outcome, setOutcome] = useState<ConnectReply>({});
  const app = apps.find(({ name }) => name === typed.app) ?? apps.find(hasSettings) ?? (apps[0] as ConnectableApp);
  const given = app.fields.filter(({ secret }) => !secret).map(({ name, value }) => [name, value ?? ""]);
  const values: Record<string, string> = { ...Object.fromEntries(given), ...typed.values?.[app.name] };
  const progress = useProgress(app.name, values.url ?? "");
  const served = progress.served?.find((each) => apps.some(({ name }) => name === each.name));
  const { token_page } = progress;

  useEffect(() => sessionStorage.setItem(storageKey, JSON.stringify(typed)), [typed]);
  useEffect(() => {
    if (served) sessionStorage.removeItem(storageKey);
  }, [served?.address]);

  const submit = async (event: SubmitEvent & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    if (busy) return; // each try counts as a login
    const form = new FormData(event.currentTarget);
    const all = Object.fromEntries(app.fields.map(({ name }) => [name, String(form.get(name))]));
    all.zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    setBusy(true);
    setOutcome(
      await postConnect({ app: app.name, values: all, try: true }).catch(({ message }) => ({ error: message })),
    );
    setBusy(false);
  };
  const choose = (name: string) => {
    setTyped({ ...typed, app: name });
    setOutcome({});
  };
  const type = (field: string, text: string) =>
    setTyped({ app: app.name, values: { ...typed.values, [app.name]: { ...values, [field]: text } } });

  if (served && !busy) {
    return (
      <div class="sign-in">
        <Logo />
        <h1>{t("Connected to {app}", { app: served.title })}</h1>
        {outcome.warnings?.map((warning) => (
          <p key={warning} class="graft-alert connect-finding" data-tone="warning">
            {t(warning)}
          </p>
        ))}
        <p>{t("Add a template, and it appears in {app}. Log in there as the same user.", { app: served.title })}</p>
        <PrimaryButton onClick={() => location.replace(fragmentOf({ section: "templates", id: served.name }))}>
          {t("Browse the templates")}
        </PrimaryButton>
        <a class="connect-skip" href={served.address} target="_blank" rel="noopener">
          {t("Open {app}", { app: served.title })}
        </a>
      </div>
    );
  }
  const isWaiting = busy || Boolean(outcome.saved || served);
  return (
    <form class="sign-in" onSubmit={(event) => (isWaiting ? event.preventDefault() : submit(event))}>
      <Logo />
      <h1>{t("Connect your account")}</h1>
      <p>{t("Graft adds features to {app}. Nothing changes there until you confirm it here.", { app: app.title })}</p>
      <fieldset class="connect-apps" aria-label={t("App")} hidden={apps.length < 2} disabled={isWaiting}>
        {apps.map(({ name, title }) => (
          <label key={name}>
            <input type="radio" name="app" value={name} checked={name === app.name} onChange={() => choose(name)} />
            {title}
          </label>
        ))}
      </fieldset>
      {app.fields.map((field) => (
        <Input key={`${app.name} ${field.name}`} field={field} value={values[field.name]} onType={type} />
      ))}
      <p id="token-help" class="graft-muted">
        {t("This is not your password.")} {t("It is kept on this machine, in a file that only you can read.")}{" "}
        {token_page && (
          <a href={token_page} target="_blank" rel="noopener noreferrer">
            {t("Find or make your token in {app}", { app: app.title })}
          </a>
        )}
      </p>
      <PrimaryButton type="submit" aria-disabled={isWaiting}>
        {isWaiting ? t("Connecting…") : t("Connect")}
      </PrimaryButton>
      {outcome.error && !busy && <Problem error={outcome.error} advice={outcome.advice} />}
      <a class="connect-skip" href="#board">
        {isFirst ? t("Go on without an account") : t("Cancel")}
      </a>
    </form>
  );
}

/** Leads with the first sentence, which says what happened. The rest says what to try. */
function Problem({ error, advice }: { error: string; advice?: string }) {
  const [what, ...rest] = t(error).split(/(?<=\.) /);
  const alert = useRef<HTMLDivElement>(null);
  useEffect(() => void alert.current?.scrollIntoView({ block: "nearest" }), []);
  return (
    <div ref={alert} class="connect-problem" role="alert" dir="auto">
      <p class={/^https?:/.test(error) ? "graft-alert" : "graft-alert connect-finding"} data-tone="danger">
        {what}
      </p>
      {advice && <p>{t(advice)}</p>}
      {rest.length > 0 && (
        <details class="graft-muted">
          <summary>{t("Details")}</summary>
          {rest.join(" ")}
        </details>
      )}
    </div>
  );
}

function hasSettings({ fields }: ConnectableApp): boolean {
  return fields.some(({ value }) => value);
}

interface InputProps {
  field: ConnectField;
  value?: string;
  onType(field: string, text: string): void;
}

function Input({ field: { name, label, secret }, value, onType }: InputProps) {
  return (
    <label>
      {say(label)}
      <input
        class="graft-input"
        name={name}
        {...(secret ? { type: "password", "aria-describedby": "token-help" } : { type: "text", value })}
        onInput={(event) => secret || onType(name, event.currentTarget.value)}
        placeholder={name === "url" ? "https://" : undefined}
        required
        autoComplete="off"
        autoCapitalize="none"
        spellcheck={false}
        dir="ltr"
      />
    </label>
  );
}

/** Keeps asking where the token is found, and whether an app is served, since another tab or a terminal may connect one too. */
function useProgress(app: string, url: string): ConnectReply {
  const [known, setKnown] = useState<ConnectReply>({});
  useEffect(() => {
    let wanted = true;
    const ask = async () => {
      const reply = await postConnect({ app, values: { url } }).catch(() => undefined); // the servers are starting again
      if (!wanted) return;
      if (reply) setKnown(reply);
      timer = setTimeout(ask, pollMs);
    };
    let timer = setTimeout(ask, typingMs);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [app, url]);
  return known;
}
