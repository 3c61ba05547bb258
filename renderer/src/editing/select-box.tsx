import type { Mark, Widget } from "../generated/view";
import { t } from "../i18n";
import { type Session, useSession } from "./provider";

function selectable(mark: Mark): boolean {
  return Object.keys(mark.targets ?? {}).length > 0;
}

/** The visible rows that have an action. */
function selectableMarks(widget: Widget): Mark[] {
  return widget.marks?.filter(selectable) ?? [];
}

function selectedIn({ selected }: Session, widget: Widget): Mark[] {
  return selected?.widget.id === widget.id ? selected.rows : [];
}

function includes(rows: Mark[], mark: Mark): boolean {
  return rows.some(({ key }) => key === mark.key);
}

function toggled(rows: Mark[], marks: Mark[], on: boolean): Mark[] {
  const others = rows.filter((mark) => !includes(marks, mark));
  return on ? [...others, ...marks] : others;
}

export function SelectBox({ widget, mark }: { widget: Widget; mark: Mark | undefined }) {
  const session = useSession();
  if (!session || !mark || !selectable(mark)) return null;
  const rows = selectedIn(session, widget);
  return (
    <input
      type="checkbox"
      class="graft-select"
      aria-label={t("Select {name}", { name: mark.name ?? mark.key })}
      checked={includes(rows, mark)}
      onChange={(event) => session.select(widget, toggled(rows, [mark], event.currentTarget.checked))}
    />
  );
}

export function SelectAll({ widget }: { widget: Widget }) {
  const session = useSession();
  if (!session) return null;
  const rows = selectedIn(session, widget);
  const marks = selectableMarks(widget);
  const chosen = marks.filter((mark) => includes(rows, mark)).length;
  return (
    <input
      type="checkbox"
      class="graft-select"
      aria-label={t("Select the rows on this page")}
      disabled={marks.length === 0}
      checked={chosen > 0 && chosen === marks.length}
      indeterminate={chosen > 0 && chosen < marks.length}
      onChange={(event) => session.select(widget, toggled(rows, marks, event.currentTarget.checked))}
    />
  );
}
