import { useState } from "preact/hooks";
import type { Tool } from "../../generated/declared";
import type { AddedSource, SourceDraft, SourceList } from "../../generated/service";
import { t } from "../../i18n";
import { LinkButton, PrimaryButton } from "../../parts/button";
import { useOwner } from "../context";
import { ReaderChoice, readersIn } from "./readers";
import { Problem } from "./source-form";
import { kindName } from "./source-row";

interface Props {
  draft: SourceDraft;
  list: SourceList;
  onAdded(added: AddedSource): void;
  onDiscard(): void;
}

/**
 * Shows all that a manifest would have Graft do, and takes the owner's grant. An MCP server takes two steps: it is
 * asked for its tools, and then those are granted. A secret lives only in its input, so the browser stores none.
 */
export function DraftReview({ draft, list, onAdded, onDiscard }: Props) {
  const { client } = useOwner();
  const [tools, setTools] = useState<Tool[] | undefined>(undefined);
  const [isTrying, setTrying] = useState(false);
  const [problem, setProblem] = useState<string | undefined>(undefined);
  const { kind, target, requests, settings, secrets } = draft.summary;
  const replaced = list.sources.find(({ name }) => name === draft.name);
  const me = list.members?.filter(({ is_me }) => is_me).map(({ login }) => login) ?? [];
  const readers = replaced?.readers ?? { everyone: false, logins: me };

  const submit = async (event: SubmitEvent & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    if (isTrying) return;
    const typed = new FormData(event.currentTarget);
    const source = {
      secrets: Object.fromEntries(secrets.map(({ name }) => [name, String(typed.get(`secret ${name}`))])),
      tools: tools && Object.fromEntries(tools.map(({ name, digest }) => [name, digest])),
      reading: { decimal: String(typed.get("decimal") ?? ""), dates: String(typed.get("dates") ?? "") },
      readers: list.members && readersIn(typed),
    };
    setTrying(true);
    setProblem(undefined);
    try {
      const { added } = await client.call({ op: "grant_source", digest: draft.digest, source });
      if (added?.source) return onAdded(added);
      setTools(added?.tools);
    } catch (error) {
      setProblem((error as Error).message);
      setTools(undefined); // they may be what has changed
    }
    setTrying(false);
  };

  return (
    <form class="source-form" data-draft={draft.name} onSubmit={submit} autoComplete="off">
      <header>
        <h3>{t("Add the source “{name}”?", { name: draft.name })}</h3>
        <p class="owner-meta">
          <span>{kindName(kind)}</span>
          {replaced && <span>{t("It replaces the source of that name.")}</span>}
        </p>
      </header>
      <Lines label={targetLabel(kind)} lines={[target]} isMain />
      <Lines label={t("With these settings")} lines={settings} />
      <Lines label={t("It sends these requests, at every refresh")} lines={requests} />
      {kind === "local_mcp" && (
        <p class="graft-alert" data-tone="warning">
          {t("This command runs with all your rights on this machine. Start it only if you trust it.")}
        </p>
      )}
      <details>
        <summary>{t("Manifest")}</summary>
        <Lines lines={[draft.manifest]} />
      </details>
      {kind === "file" && (
        <div class="source-reading">
          <Choice label={t("Decimal mark")} name="decimal" options={{ ".": "1,234.5", ",": "1.234,5" }} />
          <Choice label={t("Order of dates")} name="dates" options={{ dmy: "31/12/2027", mdy: "12/31/2027" }} />
        </div>
      )}
      {secrets.map(({ name, label, place }) => (
        <label key={name}>
          <bdi>{label}</bdi>
          <input
            class="graft-input"
            name={`secret ${name}`}
            type="password"
            autoComplete="new-password"
            dir="ltr"
            required={!draft.keeps_secrets}
          />
          <span class="graft-muted">
            {t("It goes only to what is shown above, as “{place}”.", { place })}{" "}
            {draft.keeps_secrets
              ? t("Leave it empty to keep the present one.")
              : t("Graft never shows a secret again, to you or to your agent.")}
          </span>
        </label>
      ))}
      {list.members && <ReaderChoice members={list.members} chosen={readers} />}
      {tools?.map((tool) => (
        <ToolGrant key={tool.name} tool={tool} />
      ))}
      <Problem text={problem} />
      <div class="feature-buttons">
        <PrimaryButton type="submit" aria-disabled={isTrying}>
          {submitLabel(kind, Boolean(tools))}
        </PrimaryButton>
        {!isTrying && <LinkButton onClick={onDiscard}>{t("Discard")}</LinkButton>}
        <span class="graft-muted" role="status">
          {isTrying && t("Loading…")}
        </span>
      </div>
    </form>
  );
}

function targetLabel(kind: string): string {
  if (kind === "file") return t("Graft reads this file");
  return kind === "local_mcp" ? t("Graft runs this command") : t("Graft connects to this address");
}

function submitLabel(kind: string, hasTools: boolean): string {
  if (hasTools) return t("Allow these tools");
  if (kind === "local_mcp") return t("Start it and show its tools");
  return kind === "remote_mcp" ? t("Connect and show its tools") : t("Add the source");
}

function Lines({ label, lines, isMain }: { label?: string; lines: string[]; isMain?: boolean }) {
  if (lines.length === 0) return null;
  return (
    <div class="source-lines" data-main={isMain}>
      {label}
      <pre class="source-code" dir="ltr">
        {lines.join("\n")}
      </pre>
    </div>
  );
}

function Choice({ label, name, options }: { label: string; name: string; options: Record<string, string> }) {
  return (
    <label>
      {label}
      <select class="graft-input" name={name}>
        <option value="">{t("Automatic")}</option>
        {Object.entries(options).map(([value, example]) => (
          <option key={value} value={value}>
            {example}
          </option>
        ))}
      </select>
    </label>
  );
}

function ToolGrant({ tool }: { tool: Tool }) {
  return (
    <section class="source-tool" data-tool={tool.name}>
      <h4 class="source-code">{tool.name}</h4>
      <p dir="auto">{tool.description}</p>
      {tool.read_only ? (
        <p class="graft-muted">{t("The server says that this tool only reads.")}</p>
      ) : (
        <p class="graft-alert" data-tone="warning">
          {t("The server does not say that this tool only reads. Allow it only if you know that it does.")}
        </p>
      )}
      <Lines label={t("The shape of its arguments")} lines={[tool.schema]} />
    </section>
  );
}
