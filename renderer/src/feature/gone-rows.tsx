import { RowActions } from "../editing";
import { useFormat } from "../format";
import type { Widget } from "../generated/view";
import { plural, t } from "../i18n";

const MAX_NAMED = 12;

/** Names the rows that a draft takes out of a drawing, which has no place for them. They keep their actions. */
export function GoneRows({ widget }: { widget: Widget }) {
  const format = useFormat();
  const [field] = widget.fields;
  const gone = widget.difference?.gone ?? [];
  const more = gone.length - MAX_NAMED;
  if (!field || gone.length === 0) return null;
  return (
    <div class="graft-gone">
      <span class="graft-muted">{t("Not here with the draft:")}</span>
      <ul>
        {gone.slice(0, MAX_NAMED).map(({ row, mark }) => (
          <li key={mark.key} data-drafted="gone">
            <bdi class="graft-gone-name">{mark.name || format.label(row, mark, field)}</bdi>
            <RowActions widget={widget} mark={mark} row={row} compact />
          </li>
        ))}
        {more > 0 && <li>{plural(more, "and {n} more", "and {n} more")}</li>}
      </ul>
    </div>
  );
}
