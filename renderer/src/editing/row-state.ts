import type { Mark, Widget } from "../generated/view";
import type { Proposal } from "./backend";
import type { Edit } from "./draft";

/** A draft that has become a review. */
export interface Sent {
  proposal: Proposal;
  edits: Edit[];
  /** When this page saw the review end, in milliseconds. */
  ended?: number;
  /** The view may not show its applied values yet, so it is still asked to take them in. */
  fresh?: boolean;
}

/** All that a viewer has drafted and sent on one feature. */
export interface Work {
  draft: Edit[];
  sent: Sent[];
}

/** Where a row's latest change has got to: "draft", or the state of a review's item. */
export interface RowState {
  state: string;
  message?: string;
}

export function isOpen(state: string): boolean {
  return state === "pending" || state === "queued" || state === "applying";
}

/** Says that nothing is left to do or to explain. */
export function isSettled(state: string): boolean {
  return state === "applied" || state === "undone" || state === "rejected" || state === "dismissed";
}

function aimsAt(widget: Widget, mark: Mark, type: string, record: number | string): boolean {
  return (widget.actions ?? []).some((action) => action.type === type && mark.targets?.[action.id] === record);
}

function covers(edit: Edit, widget: Widget, mark: Mark): boolean {
  return aimsAt(widget, mark, edit.action.type, edit.row.record);
}

export function rowStateOf(work: Work, widget: Widget, mark: Mark): RowState | undefined {
  if (work.draft.some((edit) => covers(edit, widget, mark))) return { state: "draft" };
  for (const { proposal } of work.sent.toReversed()) {
    const items = proposal.items.filter((item) => aimsAt(widget, mark, item.action, item.record));
    if (items.length > 0) return items.find((item) => item.state !== "applied") ?? items[0];
  }
  return undefined;
}

/** The edits of a row's records that the app does not hold yet. */
export function editsAhead({ draft, sent }: Work, mark: Mark): Edit[] {
  const underWay = sent.filter(({ proposal }) => isOpen(proposal.state)).flatMap(({ edits }) => edits);
  const records = Object.values(mark.targets ?? {});
  return [...underWay, ...draft].filter(({ row }) => records.includes(row.record));
}
