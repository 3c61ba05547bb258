import "./session.css";

import { type ComponentChildren, Fragment, type FunctionComponent } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { t } from "../i18n";
import { Button } from "../parts/button";
import { typedIn } from "../widgets/input/entering";
import type { Outbox } from "./outbox";

interface Props {
  outbox: Outbox;
  feature?: string;
  /** Stands around each, where nothing else gives it a theme. */
  frame?: FunctionComponent<{ children: ComponentChildren }>;
}

/** What Graft would not take, of one feature or of all, shown whole: its widget may be gone, and this is then the only copy. */
export function RefusedEntries({ outbox, feature, frame: Frame = Fragment }: Props) {
  const [, redraw] = useState({});
  useLayoutEffect(() => outbox.subscribe(() => redraw({})), [outbox]);
  return outbox.refused
    .filter((unsent) => !feature || unsent.feature === feature)
    .map(({ entry, refusal }) => (
      <Frame key={entry.id}>
        <div class="graft-refused graft-alert" data-tone="danger">
          <p>{t("Not saved: {reason}", { reason: refusal ?? "" })}</p>
          <textarea class="graft-input" dir="auto" readOnly aria-label={t("What you entered")} value={typedIn(entry)} />
          <Button onClick={() => outbox.discard(entry)}>{t("Discard")}</Button>
        </div>
      </Frame>
    ));
}
