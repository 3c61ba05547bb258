import "./features.css";

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ChangeThis } from "../../finding/change-this";
import { useFormat } from "../../format";
import type { Feature } from "../../generated/owner";
import { t } from "../../i18n";
import { Button, LinkButton, PrimaryButton, ToolButton } from "../../parts/button";
import { Icon } from "../../parts/icon";
import { choicesKey, loadChoices } from "../../session/choices";
import { saveFile } from "../../session/download";
import { ReportTools } from "../../session/report-tools";
import { useOwner } from "../context";
import { AppName } from "../for-each-app";
import { useWatches, WatchList } from "../inbox/watches";
import { Empty } from "../notices";
import { AwaitedConsents, ConsentState } from "./consent";
import { GroupForm } from "./group-form";
import { Importer } from "./importer";
import { Revisions } from "./revisions";
import { ShareForm, ShareState } from "./sharing";

/** The saved features, or the revisions of one. */
export function Features({ id }: { id?: string }) {
  const { overview, go } = useOwner();
  const [watches, reload] = useWatches(overview.features.some(({ watched }) => watched));
  const open = overview.features.find(({ feature_id }) => feature_id === id);
  if (open) return <Revisions key={id} feature={open} />;

  const current = overview.features.filter(({ archived }) => !archived);
  const archived = overview.features.filter(({ archived }) => archived);
  return (
    <section class="owner-page">
      <Importer heading={<h2>{t("Features")}</h2>} />
      <AwaitedConsents features={current} />
      {current.length === 0 && (
        <Empty title={t("No features yet")}>
          <p>{t("Ask your agent for one, or start from a template.")}</p>
          <PrimaryButton onClick={() => go({ section: "templates" })}>{t("Browse the templates")}</PrimaryButton>
        </Empty>
      )}
      <ul class="feature-list">
        {current.map((feature) => (
          <FeatureRow key={feature.feature_id} feature={feature} among={current}>
            <WatchList
              watches={watches?.all.filter((w) => w.feature_id === feature.feature_id) ?? []}
              onChange={reload}
            />
          </FeatureRow>
        ))}
      </ul>
      {archived.length > 0 && (
        <details class="feature-archive">
          <summary>{t("Archived ({n})", { n: archived.length })}</summary>
          <ul class="feature-list">
            {archived.map((feature) => (
              <FeatureRow key={feature.feature_id} feature={feature} among={[]} />
            ))}
          </ul>
        </details>
      )}
    </section>
  );
}

/** One saved feature with all that can be done to it. It can be moved among the features given. */
function FeatureRow({
  feature,
  among,
  children,
}: {
  feature: Feature;
  among: Feature[];
  children?: ComponentChildren;
}) {
  const { act, go, client, overview } = useOwner();
  const format = useFormat();
  const [editing, edit] = useState<"title" | "group" | undefined>(undefined);
  const [sharing, setSharing] = useState(false);
  const { feature_id: id, title, hidden, archived, released, revision } = feature;
  const isOwn = !feature.shared_by;
  const button = (label: string, onClick: () => void) => (
    <Button aria-label={`${label}: ${title}`} onClick={onClick}>
      {label}
    </Button>
  );
  const download = async (withTables: boolean) => {
    const file = (await act({ op: "export", id, on: withTables }))?.file;
    if (file) saveFile(file, "application/json");
  };
  const shown = () => {
    const key = choicesKey(overview.connection.account ?? "", id, feature.board);
    return { feature: id, place: feature.board, viewer: loadChoices(key) };
  };
  return (
    <li data-feature={id}>
      {!archived && <Movers feature={feature} among={among} />}
      <div class="feature-about">
        {editing === "title" ? (
          <RenameForm feature={feature} onDone={() => edit(undefined)} />
        ) : (
          <h3>
            <bdi>{title}</bdi>{" "}
            {hidden && (
              <span class="graft-state" data-tone="muted">
                {t("Hidden")}
              </span>
            )}{" "}
            <ShareState feature={feature} />
          </h3>
        )}
        {editing === "group" && <GroupForm feature={feature} onDone={() => edit(undefined)} />}
        {feature.description && <p dir="auto">{feature.description}</p>}
        {feature.trouble && (
          <p class="graft-alert" data-tone="danger">
            {feature.trouble}
          </p>
        )}
        <p class="owner-meta">
          <AppName name={feature.app} />
          <span>{t("Revision {n}", { n: feature.revision })}</span>
          <time dateTime={feature.updated}>{format.dateTime(feature.updated)}</time>
          <span>{feature.places.map((place) => t(place.replaceAll("_", " "))).join(", ")}</span>
          {(feature.heading ?? feature.group) && <bdi>{t(feature.heading ?? feature.group ?? "")}</bdi>}
          <code>{id}</code>
        </p>
        {feature.outside && <ConsentState feature={feature} outside={feature.outside} />}
        {feature.kept_on_board && (
          <p class="graft-alert" data-tone="info">
            {t(
              "Some of its notes or rows were entered for Graft's own board. Any script in the app's pages could read them there.",
            )}{" "}
            {button(t("Show them in the app's pages"), () => act({ op: "move_to_pages", id }))}
          </p>
        )}
        {children}
      </div>
      <div class="feature-buttons">
        {feature.board && button(t("View"), () => go({ section: "board", id }))}
        {!archived && <ChangeThis feature={id} title={title} />}
        {overview.sharing &&
          isOwn &&
          !archived &&
          button(released && released < revision ? t("Release…") : t("Share…"), () => setSharing(!sharing))}
        {!isOwn && !archived && button(t("Make a copy"), () => act({ op: "copy", id }))}
        {isOwn && button(t("Revisions"), () => go({ section: "features", id }))}
        {isOwn && !archived && button(t("Rename"), () => edit("title"))}
        {!archived && button(t("Group"), () => edit("group"))}
        {!archived && button(hidden ? t("Show") : t("Hide"), () => act({ op: "hide", id, on: !hidden }))}
        {button(t("Export"), () => download(false))}
        {feature.tables && button(t("Export with its rows"), () => download(true))}
        {button(archived ? t("Bring back") : t("Archive"), () => act({ op: "archive", id, on: !archived }))}
        {!archived && !feature.trouble && <ReportTools client={client.pages} request={shown} title={title} />}
      </div>
      {sharing && !archived && (
        <div class="feature-about feature-sharing">
          <ShareForm feature={feature} onDone={() => setSharing(false)} />
        </div>
      )}
    </li>
  );
}

function Movers({ feature, among }: { feature: Feature; among: Feature[] }) {
  const { act } = useOwner();
  const ids = among.map(({ feature_id }) => feature_id);
  const at = ids.indexOf(feature.feature_id);
  const mover = (to: number, label: string, icon: "up" | "down") => {
    const possible = to >= 0 && to < ids.length;
    const move = async (button: HTMLElement) => {
      await act({ op: "reorder", order: ids.toSpliced(at, 1).toSpliced(to, 0, feature.feature_id) });
      requestAnimationFrame(() => button.focus()); // moving a row takes the focus from it
    };
    return (
      <ToolButton aria-label={label} aria-disabled={!possible} onClick={(e) => possible && move(e.currentTarget)}>
        <Icon name={icon} />
      </ToolButton>
    );
  };
  return (
    <div class="feature-movers" data-repeatable>
      {mover(at - 1, t("Move up: {title}", { title: feature.title }), "up")}
      {mover(at + 1, t("Move down: {title}", { title: feature.title }), "down")}
    </div>
  );
}

function RenameForm({ feature, onDone }: { feature: Feature; onDone(): void }) {
  const { act } = useOwner();
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, []);
  const rename = async (event: SubmitEvent) => {
    event.preventDefault();
    const title = input.current?.value.trim();
    if (title === feature.title || (await act({ op: "rename", id: feature.feature_id, title }))) onDone();
  };
  return (
    <form class="feature-rename" onSubmit={rename} onKeyDown={(event) => event.key === "Escape" && onDone()}>
      <input
        ref={input}
        type="text"
        class="graft-input"
        dir="auto"
        required
        aria-label={t("Title")}
        defaultValue={feature.title}
      />
      <PrimaryButton type="submit">{t("Save")}</PrimaryButton>
      <LinkButton onClick={onDone}>{t("Cancel")}</LinkButton>
    </form>
  );
}
