import "./table.css";
import "./pivot.css";

import { missing, own, useFormat } from "../format";
import type { Mark, Row } from "../generated/view";
import type { PivotBody } from "../generated/widget";
import { labelOf, t } from "../i18n";
import { drilled, drillKey, Pager, PlainButton, Scroller, Value } from "../parts";
import type { WidgetProps } from "./props";

/** The key that stands for all rows, or all columns. */
const TOTAL = "";

export function Pivot(props: WidgetProps<PivotBody>) {
  const { widget, setState, readOnly } = props;
  const { columns, column_field, totals } = widget.body;
  const format = useFormat();
  const [head] = widget.fields;
  if (!head) return null;
  const narrowColumns = { "--columns": widget.fields.length * 0.7 }; // a figure needs less of the paper than a text
  return (
    <>
      <Scroller>
        <table class="graft-table graft-pivot" aria-label={widget.title} style={narrowColumns}>
          <thead>
            <tr>
              <th scope="col">{labelOf(head)}</th>
              {columns.map(({ key, value, label }) => (
                <th key={key} scope="col" data-kind="number">
                  <bdi>{label ?? (format.value(value, column_field) || missing(column_field))}</bdi>
                </th>
              ))}
              <th scope="col" data-kind="number">
                {t("Total")}
              </th>
            </tr>
          </thead>
          <tbody>
            {widget.rows.map((row, i) => (
              <tr key={widget.marks?.[i]?.key} data-drafted={widget.marks?.[i]?.added ? "added" : undefined}>
                <th scope="row">
                  <bdi>{format.label(row, widget.marks?.[i], head)}</bdi>
                </th>
                <Figures {...props} row={row} mark={widget.marks?.[i]} />
              </tr>
            ))}
          </tbody>
          <tfoot>
            <tr class="graft-summary">
              <th scope="row">{t("Total")}</th>
              <Figures {...props} row={totals} />
            </tr>
          </tfoot>
        </table>
      </Scroller>
      <Pager widget={widget} setState={setState} readOnly={readOnly} />
    </>
  );
}

function Figures({ widget, state, setState, row, mark }: WidgetProps<PivotBody> & { row: Row; mark?: Mark }) {
  return (
    <>
      {widget.fields.slice(1).map((field, i) => {
        const key = drillKey("", mark?.key ?? TOTAL, widget.body.columns[i]?.key ?? TOTAL);
        const figure = (
          <Value field={field} row={row} mark={{ key, was: mark ? mark.was : widget.difference?.totals }} />
        );
        return (
          <td
            key={field.name}
            data-kind="number"
            data-tone={own(mark?.tones, field.name)}
            class={row[field.name] ? undefined : "graft-muted"}
          >
            {widget.drills && row[field.name] ? (
              <PlainButton aria-expanded={state.drill === key} onClick={() => setState(drilled(state, key))}>
                {figure}
              </PlainButton>
            ) : (
              figure
            )}
          </td>
        );
      })}
    </>
  );
}
