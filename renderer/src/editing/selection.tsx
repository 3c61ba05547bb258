import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Mark, Widget } from "../generated/view";
import { plural, t } from "../i18n";
import { LinkButton } from "../parts/button";
import { ActionButtons } from "./action-buttons";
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

interface Props {
  session: Session;
  widget: Widget;
  rows: Mark[];
}

/** The actions for the selected rows. It stands at the foot, so that a first tick does not move the rows. */
export function BulkBar({ session, widget, rows }: Props) {
  const all = useSelectAll({ session, widget, rows });
  const selected = plural(rows.length, "{n} selected", "{n} selected");
  const actions = (widget.actions ?? []).filter(({ id }) => rows.some((mark) => mark.targets?.[id] !== undefined));
  return (
    <div class="graft-bulk graft-draft-line" role="toolbar" aria-label={t("Selected rows")}>
      <strong>{selected}</strong>
      {rows.length < widget.total && !all.taken && (
        <LinkButton disabled={all.asking} onClick={all.take}>
          {t("Select all {n} that match", { n: widget.total })}
        </LinkButton>
      )}
      {all.taken && rows.length < widget.total && <span>{t("The other rows have no actions.")}</span>}
      <LinkButton onClick={() => session.select(widget, [])}>{t("Clear selection")}</LinkButton>
      <span class="graft-row-actions">
        {!all.asking && <ActionButtons subject={{ widget, rows }} actions={actions} room={4} name={selected} />}
      </span>
      {all.refusal && (
        <p class="graft-alert" data-tone="danger" role="alert">
          {all.refusal}
        </p>
      )}
    </div>
  );
}

/** Selects the rows that match now, each by its key. The answer is dropped if the selection has changed meanwhile. */
function useSelectAll({ session, widget, rows }: Props) {
  const [asked, setAsked] = useState<{ from: Mark[]; got?: Mark[]; refusal?: string }>();
  const latest = useRef<Mark[] | undefined>(undefined);
  useLayoutEffect(() => {
    latest.current = rows;
    return () => {
      latest.current = undefined;
    };
  }, [rows]);
  const take = async () => {
    setAsked({ from: rows });
    try {
      const got = await session.backend.selectable(widget.id);
      setAsked({ from: rows, got });
      if (latest.current === rows) session.select(widget, got);
    } catch (error) {
      setAsked({ from: rows, refusal: (error as Error).message });
    }
  };
  const own = asked?.from === rows ? asked : undefined;
  return { take, taken: asked?.got === rows, asking: own && !own.got && !own.refusal, refusal: own?.refusal };
}
