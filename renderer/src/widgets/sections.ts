import type { Format } from "../format";
import type { Group, TableBody, Widget } from "../generated/view";
import { t } from "../i18n";

/** A run of a widget's rows, by position, under the group that heads it. */
export interface Section {
  group?: Group;
  rows: number[];
}

export function sectionsOf(widget: Widget, { groups }: TableBody): Section[] {
  const rows = widget.rows.map((_, i) => i);
  return groups?.map((group) => ({ group, rows: rows.splice(0, group.shown) })) ?? [{ rows }];
}

export function groupName(format: Format, group: Group, body: TableBody): string {
  const name = group.label ?? (format.value(group.value, body.group_field) || t("None"));
  // "Yes" or "3" alone would not say what the rows have in common.
  const needsLabel = body.group_field && ["bool", "number"].includes(body.group_field.kind);
  return needsLabel ? `${t(body.group_field?.label ?? "")}: ${name}` : name;
}
