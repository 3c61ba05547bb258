import "./table.css";

import type { ComponentChildren } from "preact";
import { EditableCell, RowActions, SelectAll, SelectBox, useEditing } from "../editing";
import { useFormat } from "../format";
import type { Field, Row } from "../generated/view";
import type { ChildRows, Children, TableBody, Total } from "../generated/widget";
import { labelOf, plural, t } from "../i18n";
import { Cell, Icon, Pager, PlainButton, Scroller, toggled, Value } from "../parts";
import { SeenButton } from "./input/seen";
import type { WidgetProps } from "./props";
import { GroupToggle, type Line, LineNote, linesOf, totalName } from "./sections";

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
          {linesOf(widget, body).map(({ group, lines }) => (
            <tbody key={group?.key}>
              {group && (
                <SummaryRow
                  body={body}
                  layout={layout}
                  totals={group.totals}
                  was={widget.difference?.groups?.[group.key]?.totals}
                >
                  <GroupToggle {...props} group={group} />
                </SummaryRow>
              )}
              {lines.map((line) => (
                <TableRow key={line.mark.key} {...props} layout={layout} line={line} />
              ))}
            </tbody>
          ))}
          {body.totals && (
            <tfoot>
              <SummaryRow body={body} layout={layout} totals={body.totals} was={widget.difference?.totals}>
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

export function ColumnHead({
  widget,
  state,
  setState,
  readOnly,
  field,
}: WidgetProps<{ sort?: string }> & { field: Field }) {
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
        <PlainButton onClick={() => setState({ sort: next, offset: undefined })}>{label}</PlainButton>
      )}
    </th>
  );
}

/** The cells of each row: the columns, and around them a selection box and actions when editing. */
interface Layout {
  columns: Field[];
  editing: boolean;
}

/** How a column is aligned and wrapped. An id or a bar is a number that reads from the start of the line. */
function cellKind({ kind, format }: Field): string {
  return format === "id" || format === "progress" ? "label" : kind;
}

function TableRow({
  widget,
  state,
  setState,
  readOnly,
  layout,
  line,
}: WidgetProps<TableBody> & { layout: Layout; line: Line }) {
  const format = useFormat();
  const { children } = widget.body;
  const { row, mark, index = -1 } = line;
  const childRows = children?.of[index];
  const open = !!childRows?.total && (readOnly || !!children?.open !== !!state.toggled?.includes(mark.key));
  return (
    <>
      <tr data-tone={mark.tone} data-drafted={line.drafted}>
        {layout.editing && (
          <td class="graft-narrow">
            <SelectBox widget={widget} mark={mark} />
          </td>
        )}
        {children && (
          <td class="graft-narrow">
            {!!childRows?.total && !readOnly && (
              <PlainButton class="graft-expand" aria-expanded={open} onClick={() => setState(toggled(state, mark.key))}>
                <Icon name={open ? "down" : "next"} />
                {format.number(childRows.total)}
                <span class="graft-unseen">{` ${t(children.label)}: ${mark.name ?? mark.key}`}</span>
              </PlainButton>
            )}
          </td>
        )}
        {layout.columns.map((field, i) => (
          <td key={i} data-kind={cellKind(field)}>
            {i === 0 && <LineNote line={line} />}
            <EditableCell widget={widget} field={field} row={row} mark={mark}>
              <Cell field={field} row={row} mark={mark} />
            </EditableCell>
            {i === layout.columns.length - 1 && <SeenButton mark={mark} />}
          </td>
        ))}
        {layout.editing && (
          <td class="graft-narrow">
            <RowActions widget={widget} mark={mark} row={row} />
          </td>
        )}
      </tr>
      {open && children && childRows && (
        <tr class="graft-children">
          <td colSpan={layout.editing ? 2 : 1} />
          <td colSpan={layout.columns.length + (layout.editing ? 1 : 0)}>
            <ChildTable shape={children} childRows={childRows} />
          </td>
        </tr>
      )}
    </>
  );
}

function ChildTable({ shape, childRows }: { shape: Children; childRows: ChildRows }) {
  const more = childRows.total - childRows.rows.length;
  return (
    <>
      <table class="graft-table" aria-label={t(shape.label)}>
        <thead>
          <tr>
            {shape.fields.map((field, i) => (
              <th key={i} scope="col" data-kind={cellKind(field)}>
                {labelOf(field)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {childRows.rows.map((row, r) => (
            <tr key={childRows.marks[r]?.key} data-drafted={childRows.marks[r]?.added ? "added" : undefined}>
              {shape.fields.map((field, i) => (
                <td key={i} data-kind={cellKind(field)}>
                  <Cell field={field} row={row} mark={childRows.marks[r]} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more > 0 && <p class="graft-muted">{plural(more, "and {n} more", "and {n} more")}</p>}
    </>
  );
}

interface SummaryProps {
  body: TableBody;
  layout: Layout;
  totals: Row | undefined;
  /** Those of the totals that a draft changes, as they are at present. */
  was: Row | undefined;
  children: ComponentChildren;
}

/** A group's head or the table's foot: a heading that reaches up to the first column with a total. */
function SummaryRow({ body, layout, totals, was, children }: SummaryProps) {
  const totalOf = ({ name }: Field) => body.total_fields?.find(({ field }) => field.name === name);
  const firstTotal = layout.columns.findIndex(totalOf);
  const spanned = firstTotal < 0 ? layout.columns.length : Math.max(firstTotal, 1);
  const leading = layout.columns[0] && totalOf(layout.columns[0]);
  return (
    <tr class="graft-summary">
      <th scope="row" colSpan={spanned + (layout.editing ? 1 : 0) + (body.children ? 1 : 0)}>
        {children} {leading && <Figure total={leading} totals={totals} was={was} named />}
      </th>
      {layout.columns.slice(spanned).map((field, i) => {
        const total = totalOf(field);
        return (
          <td key={i} data-kind={cellKind(field)}>
            {total && <Figure total={total} totals={totals} was={was} />}
          </td>
        );
      })}
      {layout.editing && <td />}
    </tr>
  );
}

function Figure({
  total,
  totals,
  was,
  named,
}: Pick<SummaryProps, "totals" | "was"> & { total: Total; named?: boolean }) {
  return (
    <span class="graft-total">
      {(named || total.op !== "sum") && <span class="graft-count">{totalName(total.op)} </span>}
      <Value field={total.field} row={totals} mark={{ key: "", was }} />
    </span>
  );
}
