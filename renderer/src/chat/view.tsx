import "../answer/install";

import { useLayoutEffect, useState } from "preact/hooks";
import { ChatContext } from "../answer/chat";
import { currentLanguage, t } from "../i18n";
import { LinkButton } from "../parts";
import { type Client, LiveFeature, Notice } from "../session";
import { choicesKey, loadChoices, saveChoices } from "../session/choices";
import type { ChatHost } from "./host";
import { ReviewCard } from "./review-card";
import type { Shown } from "./shown";

/** Each view has a storage of its own, so no name is needed to keep accounts apart. */
const ACCOUNT = "chat";

/** Something that the host would not do, and what the person can do instead. */
export interface Remark {
  text: string;
  toCopy?: string;
}

interface Props {
  client: Client;
  host: ChatHost;
  /** Absent until the tool has answered. */
  shown?: Shown;
  pane: string;
  remark?: Remark;
  onDismiss(): void;
}

/** One result of graft_show: a live feature, a card or a review. */
export function ChatView({ remark, onDismiss, ...props }: Props) {
  return (
    <>
      <Content {...props} />
      {remark && <RemarkLine remark={remark} onDismiss={onDismiss} />}
    </>
  );
}

function Content({ shown, ...props }: Omit<Props, "remark" | "onDismiss">) {
  if (shown?.review_id) return <ReviewCard client={props.client} id={shown.review_id} pane={props.pane} />;
  if (shown?.feature_id) return <ShownFeature {...props} shown={shown} feature={shown.feature_id} />;
  // A refused blueprint's problems are for the agent, which will mend them and call again.
  return (
    <Notice>
      <p class="graft-muted" role="status">
        {shown ? t("Graft could not show this. Your agent has been told why.") : t("Loading…")}
      </p>
    </Notice>
  );
}

function ShownFeature(props: Pick<Props, "client" | "host" | "pane"> & { shown: Shown; feature: string }) {
  const { client, host, pane, feature, shown } = props;
  useState(() => startWithAgentsControls(feature, shown));
  return (
    <ChatContext.Provider value={host}>
      <LiveFeature
        client={client}
        account={ACCOUNT}
        feature={feature}
        revision={shown.revision}
        page={shown.page}
        title={shown.title}
        paneLink={pane}
        locale={currentLanguage()}
      />
    </ChatContext.Provider>
  );
}

/** What the person chose when the view was last open wins. */
function startWithAgentsControls(feature: string, { page, controls }: Shown): void {
  const key = choicesKey(ACCOUNT, feature, undefined, page);
  if (controls && Object.keys(loadChoices(key)).length === 0) saveChoices(key, {}, { controls });
}

function RemarkLine({ remark, onDismiss }: { remark: Remark; onDismiss(): void }) {
  const [line, setLine] = useState<HTMLElement | null>(null);
  useLayoutEffect(() => line?.scrollIntoView({ block: "nearest" }), [line, remark]);
  return (
    <Notice>
      <p ref={setLine} class="graft-alert chat-remark" data-tone="info" role="alert">
        <span>
          {remark.text} {remark.toCopy && <code dir="ltr">{remark.toCopy}</code>}
        </span>
        <LinkButton onClick={onDismiss}>{t("Close")}</LinkButton>
      </p>
    </Notice>
  );
}
