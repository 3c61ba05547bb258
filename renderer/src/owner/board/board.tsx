import "./board.css";

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Feature } from "../../generated/owner";
import { currentLanguage, t } from "../../i18n";
import { Button, PrimaryButton } from "../../parts/button";
import { LiveFeature } from "../../session";
import { EnterContext } from "../../widgets/input/entering";
import { useOwner } from "../context";
import { Empty } from "../notices";
import type { Outbox } from "./outbox";

interface Props {
  /** The feature to show. */
  id?: string;
  outbox: Outbox;
  /** The pane's own address, for links to its reviews. Absent where Hermes shows them. */
  paneLink?: string;
}

/** Graft's own board: one tab for each feature that needs no page of an app. */
export function Board(props: Props) {
  return (
    <>
      <RefusedEntries outbox={props.outbox} />
      <Tabs {...props} />
    </>
  );
}

function Tabs({ id, ...rest }: Props) {
  const { overview, go } = useOwner();
  const features = overview.features.filter(({ board }) => board);
  // What the agent only showed in a chat is in no list, and is reached by its link.
  if (id && !overview.features.some(({ feature_id }) => feature_id === id))
    return <BoardFeature key={id} feature={{ feature_id: id }} {...rest} />;
  const current = features.find(({ feature_id }) => feature_id === id) ?? features[0];
  if (!current) {
    return (
      <Empty title={t("Your board is empty")}>
        <p>{t("Ask your agent for a board, with or without an app's data, or start from a template.")}</p>
        <PrimaryButton onClick={() => go({ section: "templates" })}>{t("Browse the templates")}</PrimaryButton>
      </Empty>
    );
  }
  return (
    <>
      <nav class="board-tabs graft-on-screen" aria-label={t("Features")}>
        {features.map(({ feature_id, title }) => (
          <button
            key={feature_id}
            type="button"
            aria-current={feature_id === current.feature_id ? "page" : undefined}
            onClick={() => go({ section: "board", id: feature_id })}
          >
            <bdi>{title}</bdi>
          </button>
        ))}
      </nav>
      <BoardFeature key={current.feature_id} feature={current} {...rest} />
    </>
  );
}

function BoardFeature({
  feature: { feature_id: id, board },
  outbox,
  paneLink,
}: Props & { feature: Pick<Feature, "feature_id" | "board"> }) {
  const { client, overview } = useOwner();
  const entries = useMemo(() => outbox.entriesOf(id), [outbox, id]);
  return (
    <div class="board-feature" data-repeatable>
      <EnterContext.Provider value={entries}>
        <LiveFeature
          client={client.pages}
          feature={id}
          place={board}
          account={overview.connection.account ?? ""}
          paneLink={paneLink}
          part={paneLink ? "board" : undefined}
          locale={currentLanguage()}
        />
      </EnterContext.Provider>
    </div>
  );
}

/** What Graft would not take, shown whole: its widget may be gone, and this is then the only copy. */
function RefusedEntries({ outbox }: { outbox: Outbox }) {
  const [, redraw] = useState({});
  useLayoutEffect(() => outbox.subscribe(() => redraw({})), [outbox]);
  return outbox.refused.map((unsent) => {
    const { id, key, value } = unsent.entry;
    // A tick's key is its kind, a colon and its item.
    const item = /^\w+:(.*)/s.exec(key)?.[1];
    return (
      <div key={id} class="board-refused graft-alert" data-tone="danger">
        <p>{t("Not saved: {reason}", { reason: unsent.refusal ?? "" })}</p>
        <textarea
          class="graft-input"
          dir="auto"
          readOnly
          aria-label={t("What you entered")}
          value={item ?? String(value ?? "")}
        />
        <Button onClick={() => outbox.discard(unsent)}>{t("Discard")}</Button>
      </div>
    );
  });
}
