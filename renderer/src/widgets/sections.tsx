import { type Format, useFormat } from "../format";
import type { Widget } from "../generated/view";
import type { Group, TableBody } from "../generated/widget";
import { labelOf, t } from "../i18n";
import { Icon, PlainButton, toggled } from "../parts";
import type { WidgetProps } from "./props";

/** A run of a widget's rows, by position, under the group that heads it. */
interface Section {
  group?: Group;
  rows: number[];
}

export function sectionsOf(widget: Widget, { groups }: TableBody): Section[] {
  const rows = widget.rows.map((_, i) => i);
  return groups?.map((group) => ({ group, rows: rows.splice(0, group.shown) })) ?? [{ rows }];
}

function groupName(format: Format, group: Group, body: TableBody): string {
  const name = group.label ?? (format.value(group.value, body.group_field) || t("None"));
  // "Yes" or "3" alone would not say what the rows have in common.
  const field = body.group_field;
  return field && ["bool", "number"].includes(field.kind) ? `${labelOf(field)}: ${name}` : name;
}

/** What kind of total an aggregate such as avg gives. */
export function totalName(op: string): string {
  const names: Record<string, string> = {
    count: t("count"),
    sum: t("sum"),
    avg: t("average"),
    min: t("least"),
    max: t("most"),
    median: t("median"),
    distinct: t("distinct"),
  };
  return names[op] ?? op;
}

/** A group's name and size. Pressing it closes or opens the group. */
export function GroupToggle({ widget, state, setState, readOnly, group }: WidgetProps<TableBody> & { group: Group }) {
  const format = useFormat();
  const name = (
    <>
      <bdi>{groupName(format, group, widget.body)}</bdi> <span class="graft-count">({format.number(group.count)})</span>
    </>
  );
  if (readOnly) return name;
  return (
    <PlainButton
      class="graft-group-toggle"
      aria-expanded={!group.closed}
      onClick={() => setState(toggled(state, group.key))}
    >
      <Icon name={group.closed ? "next" : "down"} /> {name}
    </PlainButton>
  );
}
