import { type Format, missing, useFormat } from "../format";
import type { Mark, Row, Widget } from "../generated/view";
import type { Group, TableBody } from "../generated/widget";
import { labelOf, t } from "../i18n";
import { Delta, Icon, PlainButton, toggled } from "../parts";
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

/** A row as a table or a list draws it. One that a draft takes out has no place among the widget's rows. */
export interface Line {
  row: Row;
  mark: Mark;
  index?: number;
  drafted?: "added" | "gone";
}

/** The sections with their rows. Those that a draft takes out stay where they stood, so that nothing moves under the pointer. */
export function linesOf(widget: Widget, body: TableBody): Array<{ group?: Group; lines: Line[] }> {
  const sections = sectionsOf(widget, body);
  const gone = widget.difference?.gone ?? [];
  const homeless = gone.filter((row) => !sections.some(({ group }) => group?.key === row.group));
  const withLines = ({ group, rows }: Section, leaving = gone.filter((row) => row.group === group?.key)) => {
    const left = leaving.map(({ row, mark, before }) => ({ row, mark, drafted: "gone" as const, order: before - 0.5 }));
    const staying = rows.flatMap((index) => {
      const [row, mark] = [widget.rows[index], widget.marks?.[index]];
      return row && mark
        ? [{ row, mark, index, drafted: mark.added ? ("added" as const) : undefined, order: index }]
        : [];
    });
    return { group, lines: group?.closed ? [] : [...staying, ...left].sort((a, b) => a.order - b.order) };
  };
  const last = homeless.length > 0 ? [withLines({ rows: [] }, homeless)] : [];
  return [...sections.map((section) => withLines(section)), ...last];
}

/** Tells a screen reader what the colour or the line through a row shows. */
export function LineNote({ line: { drafted } }: { line: Line }) {
  if (!drafted) return null;
  return (
    <span class="graft-unseen">
      {drafted === "added" ? t("Here only with the draft:") : t("Not here with the draft:")}{" "}
    </span>
  );
}

function groupName(format: Format, group: Group, body: TableBody): string {
  const name = group.label ?? (format.value(group.value, body.group_field) || missing(body.group_field));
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
      <bdi>{groupName(format, group, widget.body)}</bdi> <span class="graft-count">({format.number(group.count)})</span>{" "}
      <Delta now={group.count} was={widget.difference?.groups?.[group.key]?.count} />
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
