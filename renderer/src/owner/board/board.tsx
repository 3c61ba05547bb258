import "../../answer/install";
import "./board.css";

import { useMemo } from "preact/hooks";
import type { Feature } from "../../generated/owner";
import { currentLanguage, t } from "../../i18n";
import { PrimaryButton } from "../../parts/button";
import { LiveFeature } from "../../session";
import type { Outbox } from "../../session/outbox";
import { RefusedEntries } from "../../session/refused-entries";
import { EnterContext } from "../../widgets/input/entering";
import { useOwner } from "../context";
import { Empty } from "../notices";
import { FeatureTabs } from "./tabs";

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
        {!overview.guest && (
          <PrimaryButton onClick={() => go({ section: "templates" })}>{t("Browse the templates")}</PrimaryButton>
        )}
      </Empty>
    );
  }
  return (
    <>
      <FeatureTabs features={features} current={current.feature_id} />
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
          readOnly={Boolean(overview.guest)}
        />
      </EnterContext.Provider>
    </div>
  );
}
