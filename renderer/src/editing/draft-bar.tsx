import "./draft-bar.css";

import { useState } from "preact/hooks";
import { idLabel } from "../format";
import type { Omission } from "../generated/review";
import { labelOf, plural, t } from "../i18n";
import { Button, LinkButton, PrimaryButton } from "../parts/button";
import { ActionMenu } from "./action-buttons";
import { ActionForm } from "./action-form";
import type { Proposal } from "./backend";
import { type Edit, filterOf, identity } from "./draft";
import { DraftedValue } from "./editable-cell";
import { Omitted, outcomeText } from "./outcome";
import { type Session, useSession } from "./provider";
import { isOpen, isSettled, type Sent } from "./row-state";
import { BulkBar } from "./selection";
import { StateChip } from "./state-chip";
import { WhatIfLine } from "./what-if-line";

/** The foot of a feature: the selection, the draft, the reviews made from it, and any open menu or form. */
export function DraftBar() {
  const session = useSession();
  if (!session) return null;
  const { opened, selected, draft, sent, refusal, revision } = session;
  const current = draft.filter((edit) => edit.revision === revision);
  const earlier = draft.filter((edit) => edit.revision !== revision);
  return (
    <>
      {opened && "menu" in opened && <ActionMenu session={session} subject={opened} actions={opened.menu} />}
      {opened && "form" in opened && <ActionForm session={session} subject={opened} action={opened.form} />}
      <div class="graft-drafts graft-on-screen" aria-live="polite" tabIndex={-1} onClickCapture={holdFocus}>
        {selected && <BulkBar session={session} widget={selected.widget} rows={selected.rows} />}
        {session.whatIf.offered && <WhatIfLine whatIf={session.whatIf} />}
        {sent.map((entry) => (
          <SentLine key={entry.proposal.id} session={session} sent={entry} />
        ))}
        {earlier.length > 0 && <EarlierDraft session={session} draft={earlier} />}
        {current.length > 0 && <Draft session={session} draft={current} />}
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

interface DraftProps {
  session: Session;
  draft: Edit[];
}

function Draft({ session, draft }: DraftProps) {
  const { sending } = session;
  const [listed, setListed] = useState(false);
  return (
    <div class="graft-draft">
      <div class="graft-draft-line">
        <StateChip state="draft" />
        <LinkButton aria-expanded={listed} onClick={() => setListed(!listed)}>
          {plural(draft.length, "{n} change", "{n} changes")}
        </LinkButton>
        <span class="graft-draft-buttons">
          <LinkButton disabled={sending} onClick={() => session.discard(draft)}>
            {t("Discard")}
          </LinkButton>
          <PrimaryButton disabled={sending} onClick={() => session.submit()}>
            {sending ? t("Sending…") : t("Send for review")}
          </PrimaryButton>
        </span>
      </div>
      {listed && <DraftList session={session} draft={draft} />}
    </div>
  );
}

/** Edits that were drafted before the feature was revised. They wait for the viewer to take them over or discard them. */
function EarlierDraft({ session, draft }: DraftProps) {
  const carried = draft.flatMap((edit) => session.carry(edit) ?? []);
  return (
    <div class="graft-draft" data-earlier>
      <div class="graft-draft-line">
        <StateChip state="draft" />
        <span class="graft-draft-text">
          {t("The feature was revised after you drafted these changes. Check them first.")}
        </span>
        <span class="graft-draft-buttons">
          <LinkButton onClick={() => session.discard(draft)}>{t("Discard")}</LinkButton>
          {carried.length > 0 && (
            <Button onClick={() => session.stage(carried)}>
              {plural(carried.length, "Keep {n} change", "Keep {n} changes")}
            </Button>
          )}
        </span>
      </div>
      <DraftList session={session} draft={draft} />
    </div>
  );
}

function DraftList({ session, draft }: DraftProps) {
  return (
    <ul class="graft-draft-list">
      {draft.map((edit) => (
        <DraftedEdit key={identity(edit)} session={session} edit={edit} />
      ))}
    </ul>
  );
}

function DraftedEdit({ session, edit }: { session: Session; edit: Edit }) {
  const name = `${idLabel(edit.row.record)} ${edit.row.name}`;
  const withdrawn = edit.revision !== session.revision && !session.carry(edit);
  const given = edit.action.asks?.filter(({ param }) => edit.values[param] !== undefined) ?? [];
  return (
    <li>
      <bdi>{name}</bdi>
      <span>
        {labelOf(edit.action)}
        {given.map(({ param, kind }) => (
          <DraftedValue key={param} value={edit.values[param]} style={{ kind }} />
        ))}
        {withdrawn && <small class="graft-problem">{t("The feature no longer offers this change.")}</small>}
      </span>
      <span class="graft-draft-buttons">
        <EditAgain session={session} edit={edit} name={name} />
        <LinkButton aria-label={t("Remove {name}", { name })} onClick={() => session.discard([edit])}>
          {t("Remove")}
        </LinkButton>
      </span>
    </li>
  );
}

/** Opens an edit's form again, wherever the draft has moved its row. */
function EditAgain({ session, edit, name }: { session: Session; edit: Edit; name: string }) {
  const { action, row } = edit;
  const widget = session.widgets.flatMap((each) => [each, each.drill]).find((each) => each?.id === edit.widget);
  const sameRows = filterOf(edit.viewer, edit.widget) === filterOf(session.viewer, edit.widget);
  if (!widget || !sameRows || edit.adds || !action.asks?.length || edit.revision !== session.revision) return null;
  const rows = [{ key: row.key, name: row.name, targets: { [action.id]: row.record } }];
  return (
    <LinkButton
      aria-label={t("Edit {name}", { name })}
      aria-haspopup="dialog"
      onClick={({ currentTarget }) => session.begin({ widget, rows, anchor: currentTarget }, action)}
    >
      {t("Edit")}
    </LinkButton>
  );
}

function SentLine({ session, sent }: { session: Session; sent: Sent }) {
  const { proposal } = sent;
  return (
    <ReviewLine
      proposal={{ ...proposal, omitted: proposal.omitted?.map((omission) => named(omission, sent)) }}
      paneLink={session.backend.paneLink}
      busy={session.sending}
      onRenew={() => session.renew(sent)}
      onDismiss={() => session.forget(sent)}
    />
  );
}

interface ReviewLineProps {
  proposal: Proposal;
  paneLink: string | undefined;
  busy: boolean;
  onRenew(): void;
  onDismiss?(): void;
}

/** One review made from this page: where to confirm it, then how it ended. */
export function ReviewLine({ proposal, paneLink, busy, onRenew, onDismiss }: ReviewLineProps) {
  const pending = proposal.state === "pending";
  return (
    <div class="graft-draft-line">
      <StateChip state={proposal.state} />
      <span class="graft-draft-text">
        {summary(proposal)} {pending && !paneLink && t("Confirm in the Graft pane in Hermes.")}
        <bdi>{proposal.items.find((item) => !isSettled(item.state) && item.message)?.message}</bdi>
      </span>
      <span class="graft-draft-buttons">
        {onDismiss && !isOpen(proposal.state) && <LinkButton onClick={onDismiss}>{t("Dismiss")}</LinkButton>}
        {proposal.can_renew && (
          <Button disabled={busy} onClick={onRenew}>
            {t("Propose again")}
          </Button>
        )}
        {proposal.awaits && paneLink && (
          <a
            class="graft-button graft-primary"
            href={`${paneLink}#review=${proposal.awaits}`}
            target="_blank"
            rel="noopener"
          >
            {t("Open the review")}
          </a>
        )}
      </span>
      {proposal.omitted && <Omitted omitted={proposal.omitted} />}
    </div>
  );
}

/** Graft has no title for a row that has gone, but the draft had. */
function named(omission: Omission, { edits }: Sent): Omission {
  const edit = edits.find(({ action, row }) => action.type === omission.action && row.record === omission.record);
  return { ...omission, title: omission.title ?? edit?.row.name };
}

function summary({ state, items, dropped = 0 }: Proposal): string {
  const count = (wanted: string) => items.filter((item) => item.state === wanted).length;
  if (state === "pending") return plural(count("pending"), "{n} change awaits you.", "{n} changes await you.");
  return outcomeText({ total: items.length, applied: count("applied"), undone: count("undone"), dropped });
}
