import "./placed.css";

import { EditableCell } from "../../editing";
import { type Format, own, useFormat } from "../../format";
import type { Field, Widget } from "../../generated/view";
import type { Face } from "../../generated/widget";
import { labelOf } from "../../i18n";
import { isBlank, Link, Value } from "../../parts";

interface Props {
  widget: Widget & { body: { face: Face } };
  index: number;
}

export function fieldNamed(widget: Widget, name: string): Field {
  return widget.fields.find((field) => field.name === name) as Field;
}

export function rowName(format: Format, { widget, index }: Props): string {
  return format.label(widget.rows[index], widget.marks?.[index], fieldNamed(widget, widget.body.face.label));
}

/** A row's name and details as plain lines, for where they may be cut short. */
export function rowSummary(format: Format, props: Props): string {
  const row = props.widget.rows[props.index];
  const details = detailsOf(props).map((field) => `${labelOf(field)}: ${format.value(row?.[field.name], field)}`);
  return [rowName(format, props), ...details].join("\n");
}

function detailsOf({ widget, index }: Props): Field[] {
  const held = widget.body.face.details.filter((name) => !isBlank(widget.rows[index]?.[name]));
  return held.map((name) => fieldNamed(widget, name));
}

/** A row's name, which leads to its record. */
export function Name(props: Props) {
  const { widget, index } = props;
  return (
    <bdi class="graft-name">
      <Link href={own(widget.marks?.[index]?.links, widget.body.face.label)}>{rowName(useFormat(), props)}</Link>
    </bdi>
  );
}

/** A row's details, after any words that lead them. */
export function Details({ lead, ...props }: Props & { lead?: string }) {
  const { widget, index } = props;
  const [row = {}, mark] = [widget.rows[index], widget.marks?.[index]];
  return (
    <div class="graft-details">
      {lead && <bdi>{lead}</bdi>}
      {detailsOf(props).map((field) => (
        <div key={field.name}>
          <span class={field.captioned ? undefined : "graft-unseen"}>{labelOf(field)}: </span>
          <EditableCell {...{ widget, field, row, mark }}>
            <Value {...{ field, row, mark }} />
          </EditableCell>
        </div>
      ))}
    </div>
  );
}

interface OtherRowsProps {
  widget: Widget & { body: { face: Face } };
  title: string;
  /** Each row's position, and any words that lead its details. */
  rows: Array<{ index: number; lead?: string }>;
}

/** Lists the rows that a drawing has no place for. On paper and in a report, nobody can move the window to them. */
export function OtherRows({ widget, title, rows }: OtherRowsProps) {
  if (rows.length === 0) return null;
  return (
    <div class="graft-other-rows">
      <strong>{title}</strong>
      <ul>
        {rows.map(({ index, lead }) => (
          <li key={index} class="graft-tile" data-tone={widget.marks?.[index]?.tone}>
            <Name widget={widget} index={index} />
            <Details widget={widget} index={index} lead={lead} />
          </li>
        ))}
      </ul>
    </div>
  );
}
