import type { Action, Mark, Row, Widget } from "../generated/view";
import { editsFor, type Values } from "./draft";
import { type Session, useSession } from "./provider";
import { editsAhead, standingOf } from "./standing";

/** What a widget needs to let its values be dragged. */
export interface Editing {
  /** Whether the widget has actions that can be used here. */
  offered: boolean;
  canEdit(mark: Mark | undefined, field: string): boolean;
  /** The row with its drafted and pending values laid over it. */
  drafted(row: Row, mark: Mark | undefined): Row;
  /** Drafts new values for a row's fields, each in the form that a row holds it. */
  stage(mark: Mark, fields: Row): void;
  /** "draft", or the state of the row's latest proposed change. */
  state(mark: Mark | undefined): string | undefined;
}

export function useEditing(widget: Widget): Editing {
  const session = useSession();
  return {
    offered: session !== undefined && (widget.actions?.length ?? 0) > 0,
    canEdit: (mark, field) => session !== undefined && editorOf(widget, mark, field) !== undefined,
    drafted: (row, mark) => (session && mark ? { ...row, ...valuesAhead(session, widget, mark) } : row),
    stage: (mark, fields) => session && stage(session, widget, mark, fields),
    state: (mark) => session && mark && standingOf(session, widget, mark, session.viewer)?.state,
  };
}

/** The action that edits a field, if it is offered on this row. */
export function editorOf(widget: Widget, mark: Mark | undefined, field: string): Action | undefined {
  const edit = widget.fields.find(({ name }) => name === field)?.edit;
  return widget.actions?.find(({ id }) => id === edit?.action && mark?.targets?.[id] !== undefined);
}

/** The values, by field, that a row will have once its drafted and pending changes are applied. */
export function valuesAhead(session: Session, widget: Widget, mark: Mark): Row {
  const ahead: Row = {};
  for (const { action, values } of editsAhead(session, widget, mark, session.viewer)) {
    for (const { name, edit } of widget.fields) {
      const edits = widget.actions?.some(({ id, type }) => id === edit?.action && type === action.type);
      if (edit && edits && edit.param in values) ahead[name] = values[edit.param];
    }
  }
  return ahead;
}

/** What is already drafted for one action on one row. */
export function draftedValues(session: Session, widget: Widget, action: Action, mark: Mark): Values | undefined {
  return session.draft.find(
    (edit) => !edit.adds && edit.widget === widget.id && edit.action.id === action.id && edit.row?.key === mark.key,
  )?.values;
}

function stage(session: Session, widget: Widget, mark: Mark, fields: Row): void {
  const edits = (widget.actions ?? []).flatMap((action) => {
    const given = widget.fields.flatMap(({ name, edit }) =>
      edit?.action === action.id && name in fields ? [[edit.param, fields[name]]] : [],
    );
    if (given.length === 0) return [];
    const values = { ...draftedValues(session, widget, action, mark), ...Object.fromEntries(given) };
    return editsFor(widget, action, [mark], values, session.viewer);
  });
  session.stage(edits);
}
