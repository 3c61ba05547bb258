import { useFormat } from "../format";
import type { Widget } from "../generated/view";
import { t } from "../i18n";
import { isBlank } from "../parts";
import { Decoration } from "./decoration";
import type { Heading, LiveBoard } from "./live-board";
import { type ColumnsWidget, ready } from "./widgets";

interface Props {
  board: LiveBoard;
  headings: Heading[];
  widgets: Widget[];
  rank: number;
}

/** Draws a feature's figures in the app's column headings. */
export function ColumnFigures({ board, headings, widgets, rank }: Props) {
  const figures = ready<ColumnsWidget>(widgets, "column_figure");
  const laned = new Set(headings.map(({ lane }) => lane)).size > 1;
  if (figures.length === 0) return null;
  return headings.map((heading) => (
    <Decoration key={heading.key} roots={board.onHeadings} on={heading.key} rank={rank}>
      {figures.map((widget) => (
        <Figure key={widget.id} widget={widget} heading={heading} laned={laned} />
      ))}
    </Decoration>
  ));
}

function Figure({ widget, heading, laned }: { widget: ColumnsWidget; heading: Heading; laned: boolean }) {
  const format = useFormat();
  const { columns, lanes, value, text } = widget.body;
  const i = columns.findIndex((column, i) => column === heading.column && (!lanes || lanes[i] === heading.lane));
  const field = widget.fields.findLast(({ name }) => name === value);
  const figure = widget.rows[i]?.[value];
  if (isBlank(figure)) return null;
  return (
    <span class="graft-figure" data-widget={widget.id} data-tone={widget.marks?.[i]?.tone} title={widget.title}>
      {text && `${text} `}
      <b>{format.value(figure, field)}</b>
      {laned && !lanes && ` ${t("in all lanes")}`}
    </span>
  );
}
