import "./list.css";

import { EditableCell, RowActions, SelectBox } from "../editing";
import { type Ranking, useRanking } from "../editing/use-ranking";
import type { Field } from "../generated/view";
import type { TableBody } from "../generated/widget";
import { labelOf, t } from "../i18n";
import { Cell, isBlank, isChanged, Pager, RankedList } from "../parts";
import { SeenButton } from "./input/seen";
import type { WidgetProps } from "./props";
import { GroupToggle, type Line, LineNote, linesOf } from "./sections";

export function List(props: WidgetProps<TableBody>) {
  const { widget, setState, readOnly } = props;
  const ranking = useRanking(widget);
  return (
    <>
      {linesOf(widget, widget.body).map(({ group, lines }) => (
        <div key={group?.key} class="graft-list-section">
          {group && (
            <p class="graft-list-group">
              <GroupToggle {...props} group={group} />
            </p>
          )}
          {runsOf(lines, (line) => (ranking && !readOnly ? line.mark.rank : undefined)).map(({ rank, run }, i) =>
            rank && ranking ? (
              <Ranked key={i} {...props} ranking={ranking} lines={run} />
            ) : (
              <ul key={i} class="graft-list">
                {run.map((line) => (
                  <li key={line.mark.key} data-tone={line.mark.tone} data-drafted={line.drafted}>
                    <Item {...props} line={line} />
                  </li>
                ))}
              </ul>
            ),
          )}
        </div>
      ))}
      <Pager widget={widget} lines={widget.body.lines} setState={setState} readOnly={readOnly} />
    </>
  );
}

/** Splits lines wherever their rank changes. */
function runsOf(lines: Line[], rankOf: (line: Line) => string | undefined): Array<{ rank?: string; run: Line[] }> {
  const runs: ReturnType<typeof runsOf> = [];
  for (const line of lines) {
    const [last, rank] = [runs.at(-1), rankOf(line)];
    if (last && last.rank === rank) last.run.push(line);
    else runs.push({ rank, run: [line] });
  }
  return runs;
}

function Ranked({ ranking, lines, ...props }: WidgetProps<TableBody> & { ranking: Ranking; lines: Line[] }) {
  const shown = ranking.inOrder(lines);
  const items = shown.map((line) => ({
    key: line.mark.key,
    name: line.mark.name ?? line.mark.key,
    content: (
      <div class="graft-list-item" data-tone={line.mark.tone}>
        <Item {...props} line={line} />
      </div>
    ),
  }));
  const marks = shown.map(({ mark }) => mark);
  return (
    <RankedList
      items={items}
      label={props.widget.title ?? t("Reorder")}
      onOrder={(keys, moved) => ranking.move(marks, keys, moved)}
    />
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
    <>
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
      <RowActions widget={widget} mark={mark} row={row} compact={widget.actions?.length !== 1 || Boolean(mark.rank)} />
      <SeenButton mark={mark} />
    </>
  );
}
