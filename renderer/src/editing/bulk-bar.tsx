import type { Widget } from "../generated/view";
import { plural, t } from "../i18n";
import { ActionButtons } from "./action-buttons";
import type { Rows } from "./draft";
import type { Session } from "./provider";

/** The actions for the selected rows. It stands at the foot, so that a first tick does not move the rows. */
export function BulkBar({ session, widget, rows }: { session: Session; widget: Widget; rows: Rows }) {
  const count = rows === "all" ? widget.total : rows.length;
  const selected = plural(count, "{n} selected", "{n} selected");
  const actions = (widget.actions ?? []).filter(
    ({ id }) => rows === "all" || rows.some((mark) => mark.targets?.[id] !== undefined),
  );
  return (
    <div class="graft-bulk graft-draft-line" role="toolbar" aria-label={t("Selected rows")}>
      <strong>{selected}</strong>
      {count < widget.total && (
        <button type="button" class="graft-link-button" onClick={() => session.select(widget, "all")}>
          {t("Select all {n} that match", { n: widget.total })}
        </button>
      )}
      <button type="button" class="graft-link-button" onClick={() => session.select(widget, [])}>
        {t("Clear selection")}
      </button>
      <span class="graft-row-actions">
        <ActionButtons subject={{ widget, rows }} actions={actions} room={4} name={selected} />
      </span>
    </div>
  );
}
