import { useEffect, useState } from "preact/hooks";
import { useFormat } from "../../format";
import type { Request } from "../../generated/membership";
import type { AgentKey } from "../../generated/store";
import { t } from "../../i18n";
import { Button, LinkButton, PrimaryButton } from "../../parts/button";
import { useOwner } from "../context";
import { useMembership } from "./gate";

/** The keys with which a member's agents use the tools. */
export function AgentKeys() {
  const { ask } = useMembership();
  const { report } = useOwner();
  const [keys, setKeys] = useState<AgentKey[]>([]);
  const [newKey, setNewKey] = useState<string | undefined>(undefined);
  const [busy, setBusy] = useState(false);
  const send = async (request: Request) => {
    report(undefined);
    setBusy(true);
    const reply = await ask(request).catch(report);
    setBusy(false);
    if (!reply) return;
    setKeys(reply.keys ?? []);
    setNewKey(reply.new_key);
  };
  useEffect(() => void send({ op: "keys" }), []);
  const add = (event: SubmitEvent & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    if (!busy) void send({ op: "add_key", name: String(new FormData(event.currentTarget).get("name")) });
  };
  return (
    <section class="account-part">
      <h3>{t("Agent keys")}</h3>
      <p class="graft-muted">
        {t(
          "With a key, an agent reads what you can read, saves features and proposes changes. It can never confirm one.",
        )}
      </p>
      {newKey ? (
        <NewKey secret={newKey} onDone={() => setNewKey(undefined)} />
      ) : (
        <form class="agent-key-form" onSubmit={add}>
          <label>
            {t("Name")}
            <input class="graft-input" name="name" required maxLength={60} autoComplete="off" dir="auto" />
          </label>
          <PrimaryButton type="submit">{t("Make a key")}</PrimaryButton>
        </form>
      )}
      <ul class="feature-list">
        {keys.map((key) => (
          <KeyRow key={key.id} agentKey={key} onRevoke={() => send({ op: "revoke_key", id: key.id })} />
        ))}
      </ul>
    </section>
  );
}

function NewKey({ secret, onDone }: { secret: string; onDone(): void }) {
  return (
    <div class="agent-key-new graft-alert" data-tone="success" role="status">
      <p>
        {t("Add Graft to your agent as an MCP server, with this key as its bearer token. The key is shown only now.")}
      </p>
      <Copyable label={t("Address")} text={`${location.origin}/mcp`} />
      <Copyable label={t("Key")} text={secret} />
      <Button onClick={(event) => event.detail < 2 && onDone()}>{t("Close")}</Button>
    </div>
  );
}

function Copyable({ label, text }: { label: string; text: string }) {
  const { report } = useOwner();
  const [copied, setCopied] = useState(false);
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(true), report);
  return (
    <div class="agent-key-form">
      <label>
        {label}
        <input class="graft-input" readOnly value={text} dir="ltr" onFocus={(event) => event.currentTarget.select()} />
      </label>
      <Button aria-label={`${t("Copy")}: ${label}`} onClick={copy}>
        {copied ? t("Copied") : t("Copy")}
      </Button>
    </div>
  );
}

function KeyRow({ agentKey: { name, created, used }, onRevoke }: { agentKey: AgentKey; onRevoke(): void }) {
  const format = useFormat();
  const [asking, setAsking] = useState(false);
  return (
    <li>
      <div class="feature-about">
        <h4>
          <bdi>{name}</bdi>
        </h4>
        <p class="owner-meta">
          <span>{t("Made {time}", { time: format.dateTime(created) })}</span>
          <span>{used ? t("Last used {time}", { time: format.dateTime(used) }) : t("Never used")}</span>
        </p>
      </div>
      <div class="feature-buttons" role={asking ? "alert" : undefined}>
        {asking && t("Its agent stops working at once.")}
        <Button
          aria-label={`${t("Revoke")}: ${name}`}
          onClick={(event) => (asking ? event.detail < 2 && onRevoke() : setAsking(true))}
        >
          {t("Revoke")}
        </Button>
        {asking && <LinkButton onClick={() => setAsking(false)}>{t("Cancel")}</LinkButton>}
      </div>
    </li>
  );
}
