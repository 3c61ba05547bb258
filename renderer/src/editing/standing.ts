import type { Mark, Viewer, Widget } from "../generated/view";
import type { Proposal } from "./backend";
import { type Edit, filterOf } from "./draft";

/** A draft that has become a review. */
export interface Sent {
  proposal: Proposal;
  edits: Edit[];
  /** When this page saw the review end, in milliseconds. */
  ended?: number;
}

/** All that a viewer has drafted and sent on one feature. */
export interface Work {
  draft: Edit[];
  sent: Sent[];
}

/** Where a row's latest change has got to: "draft", or the state of a review's item. */
export interface Standing {
  state: string;
  message?: string;
}

/** How long an applied value is still laid over its row, which covers the wait for the next view. */
const appliedOverlayMs = 5000;

export function isOpen(state: string): boolean {
  return state === "pending" || state === "queued" || state === "applying";
}

export function canRenew(proposal: Pick<Proposal, "items">): boolean {
  const states = proposal.items.map((item) => item.state);
  return !states.some(isOpen) && states.some((state) => state === "expired" || state === "stale");
}

function aimsAt(widget: Widget, mark: Mark, type: string, record: number): boolean {
  return (widget.actions ?? []).some((action) => action.type === type && mark.targets?.[action.id] === record);
}

function covers(edit: Edit, widget: Widget, mark: Mark, viewer: Viewer): boolean {
  if (edit.row) return aimsAt(widget, mark, edit.action.type, edit.row.record);
  const offered = mark.targets?.[edit.action.id] !== undefined;
  return offered && edit.widget === widget.id && filterOf(edit.viewer, widget.id) === filterOf(viewer, widget.id);
}

export function standingOf(work: Work, widget: Widget, mark: Mark, viewer: Viewer): Standing | undefined {
  if (work.draft.some((edit) => covers(edit, widget, mark, viewer))) return { state: "draft" };
  for (const { proposal } of work.sent.toReversed()) {
    const items = proposal.items.filter((item) => aimsAt(widget, mark, item.action, item.record));
    if (items.length > 0) return items.find((item) => item.state !== "applied") ?? items[0];
  }
  return undefined;
}

/** The edits of a row that the app does not show yet, oldest first. */
export function editsAhead(work: Work, widget: Widget, mark: Mark, viewer: Viewer, now: number): Edit[] {
  const underWay = work.sent.flatMap(({ proposal, edits, ended }) => {
    const justEnded = now - (ended ?? now) < appliedOverlayMs;
    const items = proposal.items.filter(
      (item) =>
        (isOpen(item.state) || (item.state === "applied" && justEnded)) &&
        aimsAt(widget, mark, item.action, item.record),
    );
    return edits.filter((edit) => items.some((item) => item.action === edit.action.type));
  });
  return [...underWay, ...work.draft].filter((edit) => covers(edit, widget, mark, viewer));
}

/** Takes in the latest states of the reviews asked about. One that Graft no longer knows is forgotten. */
export function withStates(sent: Sent[], asked: string[], latest: Proposal[], now: number): Sent[] {
  return sent.flatMap((entry) => {
    if (!asked.includes(entry.proposal.id)) return [entry];
    const proposal = latest.find(({ id }) => id === entry.proposal.id);
    if (!proposal) return [];
    return [{ ...entry, proposal, ended: isOpen(proposal.state) ? undefined : (entry.ended ?? now) }];
  });
}
