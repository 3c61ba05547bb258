import "./draft-bar.css";

import { useState } from "preact/hooks";
import { labelOf, plural, t } from "../i18n";
import { ActionForm } from "./action-form";
import { ActionMenu } from "./action-menu";
import { BulkBar } from "./bulk-bar";
import { countOf, type Edit, identity } from "./draft";
import { DraftedValue } from "./drafted-value";
import { type Session, useSession } from "./provider";
import { SentLine } from "./sent-line";
import { StateChip } from "./state-chip";

/** The foot of a feature: the selection, the draft, the reviews made from it, and any open menu or form. */
export function DraftBar() {
  const session = useSession();
  if (!session) return null;
  const { opened, selected, draft, sent, refusal } = session;
  return (
    <>
      {opened && "menu" in opened && <ActionMenu session={session} subject={opened} actions={opened.menu} />}
      {opened && "form" in opened && <ActionForm session={session} subject={opened} action={opened.form} />}
      <div class="graft-drafts" aria-live="polite" tabIndex={-1} onClickCapture={holdFocus}>
        {selected && <BulkBar session={session} widget={selected.widget} rows={selected.rows} />}
        {sent.map((entry) => (
          <SentLine key={entry.proposal.id} session={session} sent={entry} />
        ))}
        {draft.length > 0 && <Draft session={session} />}
        {refusal && (
          <p class="graft-alert" data-tone="danger" role="alert">
            {t("Not sent: {reason}", { reason: refusal })}
          </p>
        )}
      </div>
    </>
  );
}

/** Most buttons here go away when pressed. The bar takes the focus, or the keyboard would start again from the top. */
function holdFocus({ target, currentTarget }: MouseEvent & { currentTarget: HTMLElement }): void {
  const goesAway = (target as Element).closest("button:not([aria-expanded], [aria-haspopup])");
  if (goesAway) currentTarget.focus({ preventScroll: true });
}

function Draft({ session }: { session: Session }) {
  const { draft, sending } = session;
  const [listed, setListed] = useState(false);
  return (
    <div class="graft-draft">
      <div class="graft-draft-line">
        <StateChip state="draft" />
        <button type="button" class="graft-link-button" aria-expanded={listed} onClick={() => setListed(!listed)}>
          {plural(countOf(draft), "{n} change", "{n} changes")}
        </button>
        <span class="graft-draft-buttons">
          <button type="button" class="graft-link-button" disabled={sending} onClick={() => session.discard(draft)}>
            {t("Discard")}
          </button>
          <button type="button" class="graft-button graft-primary" disabled={sending} onClick={() => session.submit()}>
            {sending ? t("Sending…") : t("Send for review")}
          </button>
        </span>
      </div>
      {listed && (
        <ul class="graft-draft-list">
          {draft.map((edit) => (
            <DraftedEdit key={identity(edit)} edit={edit} onRemove={() => session.discard([edit])} />
          ))}
        </ul>
      )}
    </div>
  );
}

function DraftedEdit({ edit, onRemove }: { edit: Edit; onRemove(): void }) {
  const name = edit.row
    ? `#${edit.row.record} ${edit.row.name}`
    : plural(edit.count, "{n} matching row", "All {n} matching rows");
  const given = edit.action.asks?.filter(({ param }) => edit.values[param] !== undefined) ?? [];
  return (
    <li>
      <bdi>{name}</bdi>
      <span>
        {labelOf(edit.action)}
        {given.map(({ param, kind }) => (
          <DraftedValue key={param} value={edit.values[param]} style={{ kind }} />
        ))}
      </span>
      <button type="button" class="graft-link-button" aria-label={t("Remove {name}", { name })} onClick={onRemove}>
        {t("Remove")}
      </button>
    </li>
  );
}
