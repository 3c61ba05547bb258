import "./table.css";

import { SelectAll, useEditing } from "../editing";
import type { Field } from "../generated/view";
import type { TableBody } from "../generated/widget";
import { labelOf, t } from "../i18n";
import { Icon, Pager, Scroller } from "../parts";
import { GroupToggle } from "./group-toggle";
import type { WidgetProps } from "./props";
import { sectionsOf } from "./sections";
import { cellKind, type Layout, SummaryRow, TableRow } from "./table-rows";

export function Table(props: WidgetProps<TableBody>) {
  const { widget, setState, readOnly } = props;
  const { body } = widget;
  const layout: Layout = { columns: widget.fields.slice(0, body.columns), editing: useEditing(widget).offered };
  return (
    <>
      <Scroller>
        <table class="graft-table" aria-label={widget.title} style={{ "--columns": body.columns }}>
          <thead>
            <tr>
              {layout.editing && (
                <td class="graft-narrow">
                  <SelectAll widget={widget} />
                </td>
              )}
              {body.children && <td class="graft-narrow" />}
              {layout.columns.map((field, i) => (
                <ColumnHead key={i} {...props} field={field} />
              ))}
              {layout.editing && (
                <th scope="col" class="graft-narrow">
                  <span class="graft-unseen">{t("Actions")}</span>
                </th>
              )}
            </tr>
          </thead>
          {sectionsOf(widget, body).map(({ group, rows }) => (
            <tbody key={group?.key}>
              {group && (
                <SummaryRow body={body} layout={layout} totals={group.totals}>
                  <GroupToggle {...props} group={group} />
                </SummaryRow>
              )}
              {rows.map((index) => (
                <TableRow key={widget.marks?.[index]?.key} {...props} layout={layout} index={index} />
              ))}
            </tbody>
          ))}
          {body.totals && (
            <tfoot>
              <SummaryRow body={body} layout={layout} totals={body.totals}>
                {t("Total")}
              </SummaryRow>
            </tfoot>
          )}
        </table>
      </Scroller>
      <Pager widget={widget} lines={body.lines} setState={setState} readOnly={readOnly} />
    </>
  );
}

function ColumnHead({ widget, state, setState, readOnly, field }: WidgetProps<TableBody> & { field: Field }) {
  const up = widget.body.sort === field.name;
  const down = widget.body.sort === `-${field.name}`;
  // Up, down, then back to the feature's own order.
  const next = up ? `-${field.name}` : down && state.sort ? undefined : field.name;
  const label = (
    <>
      {labelOf(field)} {(up || down) && <Icon name={up ? "up" : "down"} />}
    </>
  );
  return (
    <th scope="col" data-kind={cellKind(field)} aria-sort={up ? "ascending" : down ? "descending" : undefined}>
      {readOnly || field.kind === "list" || field.kind === "map" ? (
        label
      ) : (
        <button type="button" class="graft-plain" onClick={() => setState({ sort: next, offset: undefined })}>
          {label}
        </button>
      )}
    </th>
  );
}
