import { isRef } from "../format";
import type { Action, Intent, Mark, Viewer, Widget } from "../generated/view";

/** Values by parameter, as a row would hold them: a reference has its name. */
export type Values = Record<string, unknown>;

/** One drafted use of an action on one row. */
export interface Edit extends Drafting {
  widget: string;
  action: Action;
  row: { key: string; name: string; record: number | string };
  /** It adds something, such as a tag or a task, so a second with other values does not replace it. */
  adds: boolean;
  values: Values;
  /** Set if a row was dragged within a list: when, and the keys of the rows before it. Each drag builds on those before it. */
  drag?: { at: number; from: string[] };
}

/** What was on the screen when an edit was drafted. */
export interface Drafting {
  viewer: Viewer;
  revision: number;
}

export function editsFor(widget: Widget, action: Action, rows: Mark[], values: Values, drafting: Drafting): Edit[] {
  const asksText = action.asks?.some(({ kind }) => kind === "text") ?? false;
  const adds =
    asksText &&
    !action.asks?.some(({ rewrites }) => rewrites) &&
    !widget.fields.some(({ edit }) => edit?.action === action.id);
  const common = { widget: widget.id, action, adds, values, viewer: drafting.viewer, revision: drafting.revision };
  return rows.flatMap(({ key, name, targets }) => {
    const record = targets?.[action.id];
    return record === undefined ? [] : [{ ...common, row: { key, name: name ?? "", record } }];
  });
}

/** Identifies what an edit is about. A draft holds one edit of each identity. */
export function identity({ widget, action, row, adds, values, drag }: Edit): string {
  return JSON.stringify([widget, action.signature ?? action.id, row.key, adds && values, drag?.at]);
}

/** The same edit under another revision, if its widget there has an action that makes the same change. */
export function carriedOver(edit: Edit, widgets: Widget[], revision: number): Edit | undefined {
  const widget = widgets.flatMap((each) => [each, each.drill]).find((each) => each?.id === edit.widget);
  const alike = widget?.actions?.filter(({ signature }) => signature === edit.action.signature) ?? [];
  const action = alike.find(({ id }) => id === edit.action.id) ?? alike[0];
  return action && { ...edit, action, revision };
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
    const shape = JSON.stringify(intent);
    if (shape === previous) intents.at(-1)?.keys?.push(row.key);
    else intents.push({ ...intent, keys: [row.key] });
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
