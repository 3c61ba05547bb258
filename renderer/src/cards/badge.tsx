import { RowActions, useEditing } from "../editing";
import { useFormat } from "../format";
import { isBlank } from "../parts";
import { type PartProps, shownFields } from "./widgets";

export function Badges({ widget, lines }: PartProps) {
  const format = useFormat();
  const editing = useEditing(widget);
  const [field] = shownFields(widget);
  const { text } = widget.body;

  return lines.map(({ row, mark }) => {
    const drafted = editing.drafted(row, mark);
    const words = (): string[] => {
      const value = field ? drafted[field.name] : true;
      if (isBlank(value) || value === false) return [];
      if (!field || value === true) return [text ? "" : (widget.title ?? field?.label ?? "")];
      return Array.isArray(value) ? value.map((item) => format.value(item)) : [format.label(drafted, mark, field)];
    };
    return [
      words().map((word) => (
        <span class="graft-card-badge" data-widget={widget.id} data-shade={mark?.tone} title={widget.title}>
          {text && word ? `${text} ` : text}
          <bdi>{word}</bdi>
        </span>
      )),
      mark?.targets && <RowActions widget={widget} mark={mark} row={row} compact />,
    ];
  });
}
