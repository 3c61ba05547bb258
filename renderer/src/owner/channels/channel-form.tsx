import { useEffect, useRef, useState } from "preact/hooks";
import type { Field, Kind } from "../../generated/channel";
import type { Channel } from "../../generated/store";
import { t } from "../../i18n";
import { LinkButton, PrimaryButton } from "../../parts/button";
import { Refusal } from "../client";
import { useOwner } from "../context";

interface Props {
  kinds: Kind[];
  /** The one to change, if this adds none. */
  channel?: Channel;
  onDone(): void;
}

/** Sets a channel up. What is typed lives only in the inputs, so that no secret is stored in the browser. */
export function ChannelForm({ kinds, channel, onDone }: Props) {
  const { client, act, overview } = useOwner();
  const [kindName, setKindName] = useState(channel?.kind ?? kinds[0]?.name ?? "");
  const [choosing, setChoosing] = useState(Boolean(channel?.features.length));
  const [problem, setProblem] = useState<{ text: string; field?: string } | undefined>(undefined);
  const form = useRef<HTMLFormElement>(null);
  const fields = kinds.find(({ name }) => name === kindName)?.fields ?? [];
  const features = overview.features.filter((f) => !f.archived || channel?.features.includes(f.feature_id));

  useEffect(() => {
    form.current?.querySelector<HTMLElement>(problem ? "[aria-invalid=true]" : "select, input")?.focus();
  }, [problem]);

  const submit = async (event: SubmitEvent & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    const typed = new FormData(event.currentTarget);
    const chosen = typed.getAll("feature").map(String);
    if (choosing && chosen.length === 0) return setProblem({ text: t("Tick at least one feature.") });
    const settings = Object.fromEntries(fields.map(({ name }) => [name, String(typed.get(name))]));
    const name = channel?.name ?? String(typed.get("name"));
    try {
      await client.call({
        op: "add_channel",
        channel: { name, kind: kindName, settings, features: chosen, replace: Boolean(channel) },
      });
      await act({ op: "overview" });
      onDone();
    } catch (error) {
      setProblem({ text: (error as Error).message, field: error instanceof Refusal ? error.reply.field : undefined });
    }
  };

  return (
    <form class="channel-form" ref={form} onSubmit={submit} autoComplete="off">
      {channel ? (
        <h3>
          <bdi>{channel.name}</bdi>
        </h3>
      ) : (
        <>
          <label>
            {t("Service")}
            <select
              class="graft-input"
              value={kindName}
              onChange={(event) => {
                setKindName(event.currentTarget.value);
                setProblem(undefined);
              }}
            >
              {kinds.map(({ name, label }) => (
                <option key={name} value={name}>
                  {t(label)}
                </option>
              ))}
            </select>
          </label>
          <label>
            {`${t("Name")} ${t("(optional)")}`}
            <input class="graft-input" name="name" maxLength={40} placeholder={kindName} dir="auto" />
          </label>
        </>
      )}
      {fields.map((field) => (
        <Setting
          key={`${kindName} ${field.name}`}
          field={field}
          channel={channel}
          problem={problem?.field === field.name ? problem.text : undefined}
        />
      ))}
      <p class="graft-muted">
        {channel
          ? t("Leave the secret empty to keep it. If you change another setting above, enter it again.")
          : t("Graft never shows a secret again, to you or to your agent.")}
      </p>
      {features.length > 0 && (
        <fieldset>
          <label>
            <input type="checkbox" checked={choosing} onChange={() => setChoosing(!choosing)} />
            {t("Send only the notices of some features")}
          </label>
          {choosing &&
            features.map(({ feature_id: id, title }) => (
              <label key={id} class="channel-feature">
                <input type="checkbox" name="feature" value={id} defaultChecked={channel?.features.includes(id)} />
                <bdi>{title}</bdi>
              </label>
            ))}
        </fieldset>
      )}
      {problem && !problem.field && (
        <p class="graft-alert" data-tone="danger" role="alert">
          {problem.text}
        </p>
      )}
      <div class="feature-buttons">
        <PrimaryButton type="submit">{t("Save")}</PrimaryButton>
        <LinkButton onClick={onDone}>{t("Cancel")}</LinkButton>
      </div>
    </form>
  );
}

function Setting({ field, channel, problem }: { field: Field; channel?: Channel; problem?: string }) {
  const label = t(field.label);
  return (
    <label>
      {field.optional ? `${label} ${t("(optional)")}` : label}
      <input
        class="graft-input"
        name={field.name}
        {...(field.secret ? { type: "password" } : { type: "text" })}
        autoComplete={field.secret ? "new-password" : "off"}
        spellcheck={false}
        dir="ltr"
        placeholder={field.example}
        defaultValue={channel?.settings[field.name]}
        required={!field.optional && !(channel && field.secret)}
        aria-invalid={Boolean(problem)}
      />
      {problem && (
        <span class="channel-problem" role="alert">
          {problem}
        </span>
      )}
    </label>
  );
}
