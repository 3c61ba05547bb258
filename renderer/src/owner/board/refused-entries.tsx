import { useLayoutEffect, useState } from "preact/hooks";
import { t } from "../../i18n";
import type { Outbox } from "./outbox";

/** What Graft would not take, shown whole: its widget may be gone, and this is then the only copy. */
export function RefusedEntries({ outbox }: { outbox: Outbox }) {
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
        <button type="button" class="graft-button" onClick={() => outbox.discard(unsent)}>
          {t("Discard")}
        </button>
      </div>
    );
  });
}
