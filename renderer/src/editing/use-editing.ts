import { type Format, useFormat } from "../format";
import type { Action, Field, Mark, Row, Widget } from "../generated/view";
import { editsFor, identity, sameValue, type Values } from "./draft";
import { type Session, useSession } from "./provider";
import { editsAhead, rowStateOf } from "./row-state";

/** What a widget needs to let its values be dragged. */
export interface Editing {
  /** Whether the widget has actions that can be used here. */
  offered: boolean;
  canEdit(mark: Mark | undefined, field: string): boolean;
  /** The row with its drafted and pending values laid over it. */
  drafted(row: Row, mark: Mark | undefined): Row;
  /** Drafts new values for a row's fields, each in the form that a row holds it. Putting them back ends the draft. */
  stage(mark: Mark, fields: Row): void;
  /** "draft", or the state of the row's latest proposed change. */
  state(mark: Mark | undefined): string | undefined;
}

export function useEditing(widget: Widget): Editing {
  const session = useSession();
  const format = useFormat();
  return {
    offered: session !== undefined && (widget.actions?.length ?? 0) > 0,
    canEdit: (mark, field) => session !== undefined && editorOf(widget, mark, field) !== undefined,
    drafted: (row, mark) => (session && mark ? { ...row, ...valuesAhead(session, widget, mark) } : row),
    stage: (mark, fields) => session && stage(session, format, widget, mark, fields),
    state: (mark) => session && mark && rowStateOf(session, widget, mark)?.state,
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
  for (const { action, values } of editsAhead(session, widget, mark)) {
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
  const row = widget.rows[widget.marks?.findIndex(({ key }) => key === mark.key) ?? -1];
  const undrafted = { ...row, ...valuesAhead({ ...session, draft: [] }, widget, mark) };
  const idle = edits.filter(({ action, values }) =>
    Object.entries(values).every(([param, value]) => {
      const field = widget.fields.find(({ edit }) => edit?.action === action.id && edit.param === param);
      return row && field && holds(format, field, undrafted[field.name], value);
    }),
  );
  const ended = new Set(idle.map(identity));
  session.discard(session.draft.filter((edit) => ended.has(identity(edit))));
  session.stage(edits.filter((edit) => !idle.includes(edit)));
}

/** Whether a field already holds a drafted value. A drafted time is on the view's clock, and a row's has an offset. */
function holds(format: Format, field: Field, held: unknown, value: unknown): boolean {
  if (field.kind !== "time" || typeof held !== "string" || typeof value !== "string") return sameValue(held, value);
  return format.wall(held) === value.replace(" ", "T");
}
