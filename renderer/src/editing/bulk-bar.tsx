import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Mark, Widget } from "../generated/view";
import { plural, t } from "../i18n";
import { LinkButton } from "../parts/button";
import { ActionButtons } from "./action-buttons";
import type { Session } from "./provider";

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
