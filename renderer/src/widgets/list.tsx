import "./list.css";

import { EditableCell, RowActions, SelectBox } from "../editing";
import type { Field } from "../generated/view";
import type { TableBody } from "../generated/widget";
import { labelOf } from "../i18n";
import { Cell, isBlank, isChanged, Pager } from "../parts";
import { SeenButton } from "./input/seen";
import type { WidgetProps } from "./props";
import { GroupToggle, type Line, LineNote, linesOf } from "./sections";

export function List(props: WidgetProps<TableBody>) {
  const { widget, setState, readOnly } = props;
  return (
    <>
      {linesOf(widget, widget.body).map(({ group, lines }) => (
        <div key={group?.key} class="graft-list-section">
          {group && (
            <p class="graft-list-group">
              <GroupToggle {...props} group={group} />
            </p>
          )}
          {lines.length > 0 && (
            <ul class="graft-list">
              {lines.map((line) => (
                <Item key={line.mark.key} {...props} line={line} />
              ))}
            </ul>
          )}
        </div>
      ))}
      <Pager widget={widget} lines={widget.body.lines} setState={setState} readOnly={readOnly} />
    </>
  );
}

function Item({ widget, line }: WidgetProps<TableBody> & { line: Line }) {
  const [head, ...details] = widget.fields.slice(0, widget.body.columns);
  const { row, mark } = line;
  if (!head) return null;
  const cell = (field: Field) => (
    <EditableCell widget={widget} field={field} row={row} mark={mark}>
      <Cell field={field} row={row} mark={mark} />
    </EditableCell>
  );
  return (
    <li data-tone={mark.tone} data-drafted={line.drafted}>
      <LineNote line={line} />
      <SelectBox widget={widget} mark={mark} />
      <div class="graft-list-text">
        <div class="graft-list-head">{cell(head)}</div>
        <div class="graft-list-details">
          {details.map(
            (field, i) =>
              (field.edit || !isBlank(row[field.name]) || isChanged(mark.was, field.name)) && (
                <div key={i} data-format={field.format}>
                  <span class={field.captioned ? undefined : "graft-unseen"}>{labelOf(field)}: </span>
                  {cell(field)}
                </div>
              ),
          )}
        </div>
      </div>
      <RowActions widget={widget} mark={mark} row={row} compact={widget.actions?.length !== 1} />
      <SeenButton mark={mark} />
    </li>
  );
}
