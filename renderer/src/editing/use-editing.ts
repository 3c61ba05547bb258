import { useState } from "preact/hooks";
import { type Format, useFormat } from "../format";
import type { Action, Field, Mark, Row, Widget } from "../generated/view";
import { type Edit, editsFor, sameValue, type Values } from "./draft";
import { type Session, useSession } from "./provider";
import { editsAhead } from "./row-state";

/** What a widget needs to let its values be dragged. */
export interface Editing {
  /** Whether the widget has actions that can be used here. */
  offered: boolean;
  canEdit(mark: Mark | undefined, field: string): boolean;
  /** Drafts new values for a row's fields, each in the form that a row holds it. Putting them back ends the draft. */
  stage(mark: Mark, fields: Row): void;
}

export function useEditing(widget: Widget): Editing {
  const session = useSession();
  const format = useFormat();
  return {
    offered: session !== undefined && (widget.actions?.length ?? 0) > 0,
    canEdit: (mark, field) => session !== undefined && editorOf(widget, mark, field) !== undefined,
    stage: (mark, fields) => session && stage(session, format, widget, mark, fields),
  };
}

/** The action that edits a field, if it is offered on this row. */
export function editorOf(widget: Widget, mark: Mark | undefined, field: string): Action | undefined {
  const edit = widget.fields.find(({ name }) => name === field)?.edit;
  return widget.actions?.find(({ id }) => id === edit?.action && mark?.targets?.[id] !== undefined);
}

/** Whether the view on screen has caught up with the last edit. */
export function useSettled(): boolean {
  return useSession()?.whatIf.settled ?? true;
}

/** Keeps what was dragged where it was dropped, by the key of its row, until the view shows it there. */
export function useDropped<T>(): [Map<string, T>, (key: string, where: T) => void] {
  const settled = useSettled();
  const [dropped, setDropped] = useState(() => new Map<string, T>());
  // The map is replaced and never cleared, since a drag under way still pairs it with the rows that it began on.
  if (settled && dropped.size > 0) setDropped(new Map());
  const ahead = settled ? new Map<string, T>() : dropped;
  return [ahead, (key, where) => setDropped(new Map(ahead).set(key, where))];
}

/** What is already drafted for one action on one row. */
export function draftedValues(session: Session, widget: Widget, action: Action, mark: Mark): Values | undefined {
  return session.draft.find(
    (edit) =>
      !edit.adds &&
      edit.widget === widget.id &&
      edit.action.signature === action.signature &&
      edit.row.key === mark.key,
  )?.values;
}

function stage(session: Session, format: Format, widget: Widget, mark: Mark, fields: Row): void {
  const edits = (widget.actions ?? []).flatMap((action) => {
    const given = widget.fields.flatMap(({ name, edit }) =>
      edit?.action === action.id && name in fields ? [[edit.param, fields[name]]] : [],
    );
    if (given.length === 0) return [];
    const values = { ...draftedValues(session, widget, action, mark), ...Object.fromEntries(given) };
    return editsFor(widget, action, [mark], values, session);
  });
  const putBack = edits.filter((edit) => changesNothing(session, format, widget, mark, edit));
  session.discard(session.draft.filter((other) => putBack.some((edit) => isSameChange(edit, other))));
  session.stage(edits.filter((edit) => !putBack.includes(edit)));
}

function isSameChange(edit: Edit, other: Edit): boolean {
  return other.action.type === edit.action.type && other.row.record === edit.row.record;
}

/** Whether an edit gives a row its present values, with no other edit under way that it would have to outdo. */
function changesNothing(session: Session, format: Format, widget: Widget, mark: Mark, edit: Edit): boolean {
  const index = widget.marks?.findIndex(({ key }) => key === mark.key) ?? -1;
  const present = { ...widget.rows[index], ...widget.marks?.[index]?.was };
  const isPresent = Object.entries(edit.values).every(([param, value]) => {
    const field = widget.fields.find((field) => field.edit?.action === edit.action.id && field.edit.param === param);
    return field && field.name in present && holds(format, field, present[field.name], value);
  });
  const editsAnotherField = ({ action }: Edit) =>
    action.type !== edit.action.type &&
    widget.actions?.some(({ id, type }) => type === action.type && widget.fields.some((f) => f.edit?.action === id));
  const harmless = (other: Edit) =>
    other.adds || editsAnotherField(other) || (isSameChange(edit, other) && session.draft.includes(other));
  return isPresent && !mark.added && editsAhead(session, mark).every(harmless);
}

/** Whether a field already holds a drafted value. A drafted time is on the view's clock, and a row's has an offset. */
function holds(format: Format, field: Field, held: unknown, value: unknown): boolean {
  if (field.kind !== "time" || typeof held !== "string" || typeof value !== "string") return sameValue(held, value);
  return [value.replace(" ", "T"), `${value}T00:00`].includes(format.wall(held));
}
