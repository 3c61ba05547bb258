import type { Widget } from "../generated/view";
import { plural, t } from "../i18n";
import { ActionButtons } from "./action-buttons";
import { useSession } from "./provider";

/** The actions for the selected rows. It draws nothing while none is selected. */
export function BulkBar({ widget }: { widget: Widget }) {
  const session = useSession();
  const rows = session?.selection(widget) ?? [];
  if (!session || rows.length === 0) return null;
  const count = rows === "all" ? widget.total : rows.length;
  const selected = plural(count, "{n} selected", "{n} selected");
  const actions = (widget.actions ?? []).filter(
    ({ id }) => rows === "all" || rows.some((mark) => mark.targets?.[id] !== undefined),
  );
  return (
    <div class="graft-bulk" role="toolbar" aria-label={t("Selected rows")}>
      <strong aria-live="polite">{selected}</strong>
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
