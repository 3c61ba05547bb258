import { isRef } from "../format";
import type { Action, Intent, Mark, Viewer, Widget } from "../generated/view";

/** Values by parameter, as a row would hold them: a reference has its name. */
export type Values = Record<string, unknown>;

/** The rows that an action is meant for. */
export type Rows = Mark[] | "all";

/** One drafted use of an action: on one row, or on every row that matched. */
export interface Edit {
  widget: string;
  action: Action;
  row?: { key: string; name: string; record: number };
  count: number;
  /** It adds something, such as a tag or a task, so a second with other values does not replace it. */
  adds: boolean;
  values: Values;
  viewer: Viewer;
}

export function editsFor(widget: Widget, action: Action, rows: Rows, values: Values, viewer: Viewer): Edit[] {
  const asksText = action.asks?.some(({ kind }) => kind === "text") ?? false;
  const adds = asksText && !widget.fields.some(({ edit }) => edit?.action === action.id);
  const common = { widget: widget.id, action, adds, values, viewer };
  if (rows === "all") return [{ ...common, count: widget.total }];
  return rows.flatMap(({ key, name, targets }) => {
    const record = targets?.[action.id];
    return record === undefined ? [] : [{ ...common, count: 1, row: { key, name: name ?? "", record } }];
  });
}

/** Identifies what an edit is about. A draft holds one edit of each identity. */
export function identity({ widget, action, row, viewer, adds, values }: Edit): string {
  return JSON.stringify([widget, action.id, row?.key ?? [filterOf(viewer, widget)], adds && values]);
}

export function withEdits(draft: Edit[], added: Edit[]): Edit[] {
  const replaced = new Set(added.map(identity));
  return [...draft.filter((edit) => !replaced.has(identity(edit))), ...added];
}

/** Removes exactly these edits, so that one revised meanwhile stays. */
export function withoutEdits(draft: Edit[], removed: Edit[]): Edit[] {
  const gone = new Set(removed.map((edit) => JSON.stringify(edit)));
  return draft.filter((edit) => !gone.has(JSON.stringify(edit)));
}

export function countOf(edits: Edit[]): number {
  return edits.reduce((sum, edit) => sum + edit.count, 0);
}

/** The part of the viewer's state that decides which rows a widget matches. */
export function filterOf(viewer: Viewer, widget: string): string {
  const drilled = viewer.widgets?.[widget.replace(/\/drill$/, "")]?.drill;
  return JSON.stringify([viewer.controls ?? {}, viewer.widgets?.[widget]?.search ?? "", drilled ?? ""]);
}

/** Joins neighbouring edits that differ only in their row, keeping the order in which they were made. */
export function intentsOf(edits: Edit[]): Intent[] {
  const intents: Intent[] = [];
  let previous = "";
  for (const { widget, action, row, values, viewer } of edits) {
    const intent = { widget, action: action.id, values: wireValues(values), viewer };
    const shape = row ? JSON.stringify(intent) : "";
    if (row && shape === previous) intents.at(-1)?.keys?.push(row.key);
    else intents.push(row ? { ...intent, keys: [row.key] } : { ...intent, all: true });
    previous = shape;
  }
  return intents;
}

function wireValues(values: Values): Values {
  return Object.fromEntries(Object.entries(values).map(([param, value]) => [param, idOf(value)]));
}

/** A value as Graft takes it: a reference is its id. */
export function idOf(value: unknown): unknown {
  return isRef(value) ? value.id : value;
}

/** A name chosen from a menu may differ from a row's in case. */
export function sameValue(a: unknown, b: unknown): boolean {
  const key = (value: unknown) => JSON.stringify(idOf(value) ?? null).toLowerCase();
  return key(a) === key(b);
}
