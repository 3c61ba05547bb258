import { RowActions, useEditing } from "../editing";
import { plural } from "../i18n";
import { isBlank, Value } from "../parts";
import { type PartProps, shownFields } from "./widgets";

export function CardList({ widget, card, lines }: PartProps) {
  const editing = useEditing(widget);
  const fields = shownFields(widget);
  const more = widget.body.more?.[card];
  return (
    <div class="graft-card-list" data-widget={widget.id}>
      {widget.body.text && <strong dir="auto">{widget.body.text}</strong>}
      <ul aria-label={widget.title}>
        {lines.map(({ row, mark }) => {
          const drafted = editing.drafted(row, mark);
          const values = fields.filter(({ name }) => !isBlank(drafted[name]));
          return (
            <li key={mark?.key} data-shade={mark?.tone}>
              <span>
                {values.map((field, i) => [
                  i > 0 && " · ",
                  <Value key={field.name} field={field} row={drafted} mark={mark} />,
                ])}
              </span>
              {mark?.targets && <RowActions widget={widget} mark={mark} row={row} compact />}
            </li>
          );
        })}
      </ul>
      {more && plural(more, "and {n} more", "and {n} more")}
    </div>
  );
}
