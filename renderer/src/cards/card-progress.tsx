import { RowActions } from "../editing";
import { useFormat } from "../format";
import { t } from "../i18n";
import { type PartProps, shownFields } from "./widgets";

export function CardProgress({ widget, lines }: PartProps) {
  const format = useFormat();
  const [field] = shownFields(widget);
  const name = widget.title ?? t("Progress");

  return lines.map(({ row, mark }) => {
    const share = field && row[field.name];
    const known = typeof share === "number";
    const actions = mark?.targets && <RowActions widget={widget} mark={mark} row={row} compact={known} />;
    if (!known) return actions && <span class="graft-card-unset">{actions}</span>;
    return (
      <div key={mark?.key} class="graft-card-progress" data-widget={widget.id} data-shade={mark?.tone} title={name}>
        <span class="graft-card-bar" role="img" aria-label={name} style={{ "--done": `${share * 100}%` }} />
        {format.value(share, field)}
        {actions}
      </div>
    );
  });
}
