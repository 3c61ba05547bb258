import "./sources.css";

import { useState } from "preact/hooks";
import type { Request } from "../../generated/owner";
import type { AddedSource } from "../../generated/service";
import { plural, say, t } from "../../i18n";
import { LinkButton, PrimaryButton } from "../../parts/button";
import { useNow, useOwner, useReply } from "../context";
import { Empty } from "../notices";
import { DraftReview } from "./draft-review";
import { SourceForm } from "./source-form";
import { SourceRow } from "./source-row";

/** How often the list is asked for again, since a source can fail, or be removed elsewhere. */
const refreshMs = 10_000;

/** The outside data that features can read, and the drafts that wait for the owner. */
export function Sources() {
  const { overview, act } = useOwner();
  const [changes, setChanges] = useState(0);
  const [adding, setAdding] = useState(false);
  const [added, setAdded] = useState<AddedSource | undefined>(undefined);
  const period = Math.floor(useNow(refreshMs) / refreshMs);
  const list = useReply({ op: "sources" }, `${overview.source_drafts} ${changes} ${period}`)?.sources;
  if (!list) return <p role="status">{t("Loading…")}</p>;

  const change = async (request: Request) => {
    const reply = await act(request);
    setAdded(undefined);
    setChanges((count) => count + 1);
    return Boolean(reply);
  };
  const isEmpty = list.sources.length + list.drafts.length === 0;
  const add = list.may_add && !adding && (
    <PrimaryButton onClick={() => setAdding(true)}>{t("Add a source")}</PrimaryButton>
  );
  return (
    <section class="owner-page">
      <header class="owner-page-heading">
        <div>
          <h2>{t("Sources")}</h2>
          <p>{t("Files, APIs and MCP servers that your features and your agent can read.")}</p>
        </div>
        {!isEmpty && add}
      </header>
      {adding && (
        <SourceForm
          onCancel={() => setAdding(false)}
          onDrafted={() => {
            setAdding(false);
            void change({ op: "overview" });
          }}
        />
      )}
      {list.drafts.map((draft) => (
        <DraftReview
          key={draft.digest}
          draft={draft}
          list={list}
          onDiscard={() => change({ op: "discard_source", id: draft.name })}
          onAdded={(source) => change({ op: "overview" }).then(() => setAdded(source))}
        />
      ))}
      {added?.source && (
        <div class="graft-alert" data-tone={added.notes ? "warning" : "success"} role="status">
          <p>
            {t("“{name}” is added. You can now ask your agent for a feature that uses it.", {
              name: added.source.name,
            })}
          </p>
          {added.notes?.map((note) => (
            <p key={note.text}>{say(note)}</p>
          ))}
        </div>
      )}
      {isEmpty && !adding && (
        <Empty title={t("No sources yet")}>
          <p>
            {list.may_add
              ? t("Ask your agent to draft one, such as for a spreadsheet of rates or your pull requests.")
              : t("An administrator adds the team's sources, and chooses who may read each.")}
          </p>
          {add}
        </Empty>
      )}
      <ul class="feature-list">
        {list.sources.map((source) => (
          <SourceRow key={source.name} source={source} list={list} change={change} />
        ))}
      </ul>
    </section>
  );
}

/** Says, on any screen, that a draft waits. */
export function SourceAlert() {
  const { overview, go } = useOwner();
  const waiting = overview.source_drafts?.length ?? 0;
  if (waiting === 0) return null;
  return (
    <div class="channel-alert graft-alert" data-tone="info" role="status">
      {plural(waiting, "{n} draft of a source waits for you.", "{n} drafts of sources wait for you.")}{" "}
      <LinkButton onClick={() => go({ section: "sources" })}>{t("Review")}</LinkButton>
    </div>
  );
}
