import "./channels.css";

import { useState } from "preact/hooks";
import { useFormat } from "../../format";
import type { Kind } from "../../generated/channel";
import type { Channel } from "../../generated/store";
import { plural, say, t } from "../../i18n";
import { Button, LinkButton, PrimaryButton } from "../../parts/button";
import { useOwner, useReply } from "../context";
import { Empty } from "../notices";
import { ChannelForm } from "./channel-form";

/** Where the owner's notices are sent, and how each channel is doing. */
export function Channels() {
  const { channels } = useOwner().overview;
  const kinds = useReply({ op: "channel_kinds" })?.kinds;
  const [adding, setAdding] = useState(false);
  const add = <PrimaryButton onClick={() => setAdding(true)}>{t("Add a channel")}</PrimaryButton>;
  if (!kinds) return <p role="status">{t("Loading…")}</p>;
  return (
    <section class="owner-page">
      <header class="owner-page-heading">
        <div>
          <h2>{t("Channels")}</h2>
          <p>{t("Each new notice in your inbox is also sent here. Whoever reads a channel sees the tasks' text.")}</p>
        </div>
        {channels.length > 0 && !adding && add}
      </header>
      {adding && <ChannelForm kinds={kinds} onDone={() => setAdding(false)} />}
      {channels.length === 0 && !adding && (
        <Empty title={t("No channels yet")}>
          <p>{t("Get your notices by e-mail, on your phone or in a chat.")}</p>
          {add}
        </Empty>
      )}
      <ul class="feature-list">
        {channels.map((channel) => (
          <ChannelRow key={channel.name} channel={channel} kinds={kinds} />
        ))}
      </ul>
    </section>
  );
}

type Step = "editing" | "removing" | "testing" | "tested";

function ChannelRow({ channel, kinds }: { channel: Channel; kinds: Kind[] }) {
  const { act, overview } = useOwner();
  const format = useFormat();
  const [step, setStep] = useState<Step | undefined>(undefined);
  const { name, failure, waiting, sent, retry } = channel;
  if (step === "editing") {
    return (
      <li data-channel={name}>
        <ChannelForm kinds={kinds} channel={channel} onDone={() => setStep(undefined)} />
      </li>
    );
  }

  const test = async () => {
    if (step === "testing") return;
    setStep("testing");
    const reply = await act({ op: "test_channel", id: name });
    setStep((now) => (now === "testing" ? reply && "tested" : now));
  };
  const button = (label: string, onClick: () => void) => (
    <Button aria-label={`${label}: ${name}`} onClick={onClick}>
      {label}
    </Button>
  );
  const titleOf = (id: string) => overview.features.find(({ feature_id }) => feature_id === id)?.title ?? id;
  return (
    <li data-channel={name} class="channel">
      <div class="feature-about">
        <h3>
          <bdi>{name}</bdi>
        </h3>
        <p class="owner-meta">
          <span>{t(kinds.find((kind) => kind.name === channel.kind)?.label ?? channel.kind)}</span>
          <bdi>{channel.target}</bdi>
        </p>
        <p class="owner-meta">
          <bdi>{channel.features.map(titleOf).join(", ") || t("All notices")}</bdi>
          <span>{sent ? t("Last sent {time}", { time: format.dateTime(sent) }) : t("Nothing sent yet")}</span>
          {waiting > 0 && <span>{plural(waiting, "{n} notice waits", "{n} notices wait")}</span>}
        </p>
      </div>
      {step === "removing" ? (
        <div class="feature-buttons" role="alert">
          {t("Remove this channel and its secret?")}
          {button(t("Remove"), () => act({ op: "remove_channel", id: name }))}
          <LinkButton onClick={() => setStep(undefined)}>{t("Cancel")}</LinkButton>
        </div>
      ) : (
        <div class="feature-buttons">
          <span class="graft-muted" role="status">
            {step === "testing" && t("Sending…")}
            {step === "tested" && !failure && t("The test was sent.")}
          </span>
          {button(t("Send a test"), test)}
          {button(t("Edit"), () => setStep("editing"))}
          {button(t("Remove"), () => setStep("removing"))}
        </div>
      )}
      {failure && (
        <div class="graft-alert" data-tone="danger" role="alert">
          <p>
            {say(failure.sentence)} {retry && t("The next try is due {time}.", { time: format.dateTime(retry) })}
          </p>
          {failure.detail && <bdi class="channel-detail">{failure.detail}</bdi>}
        </div>
      )}
    </li>
  );
}

/** Says, on any screen, that notices are not reaching a channel. */
export function ChannelAlert() {
  const { overview, go } = useOwner();
  const stuck = overview.channels.filter(({ failure, waiting }) => failure && waiting > 0);
  if (stuck.length === 0) return null;
  return (
    <div class="channel-alert graft-alert" data-tone="warning" role="status">
      {t("Notices are not reaching {names}.", { names: stuck.map(({ name }) => name).join(", ") })}{" "}
      <LinkButton onClick={() => go({ section: "channels" })}>{t("See why")}</LinkButton>
    </div>
  );
}
