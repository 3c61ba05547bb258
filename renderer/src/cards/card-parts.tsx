import { useMemo } from "preact/hooks";
import { RowActions } from "../editing";
import { own, useFormat } from "../format";
import type { Mark, Row, Widget } from "../generated/view";
import { labelOf, plural, t } from "../i18n";
import { Changed, isBlank, isChanged, Value } from "../parts";
import { Decoration } from "./decoration";
import type { Heading, LiveBoard } from "./live-board";
import { useGradually } from "./use-gradually";
import { type ColumnsWidget, linesByCard, type PartProps, ready, shownFields } from "./widgets";

const parts = { badge: Badges, card_progress: CardProgress, card_list: CardList };

interface Props {
  board: LiveBoard;
  cards: number[];
  widgets: Widget[];
  rank: number;
}

/** Draws a feature's badges, bars and lists on the app's cards. */
export function CardParts({ board, cards, widgets, rank }: Props) {
  const decorations = useMemo(() => {
    const drawn = ready(widgets, ...Object.keys(parts)).map((widget) => ({ widget, byCard: linesByCard(widget) }));
    return cards.flatMap((card) => {
      const own = drawn.flatMap(({ widget, byCard }) => {
        const Part = parts[widget.type as keyof typeof parts];
        const lines = byCard.get(card);
        return lines ? [<Part key={widget.id} widget={widget} card={card} lines={lines} />] : [];
      });
      if (own.length === 0) return [];
      return [
        <Decoration key={card} roots={board.onCards} on={card} rank={rank}>
          {own}
        </Decoration>,
      ];
    });
  }, [cards, widgets, rank]);
  return useGradually(decorations);
}

function Badges({ widget, lines }: PartProps) {
  const format = useFormat();
  const [field] = shownFields(widget);
  const { text } = widget.body;

  return lines.map(({ row, mark, drafted }) => {
    const words = (of: Row, labelled?: Mark): string[] => {
      const value = field ? of[field.name] : true;
      if (isBlank(value) || value === false) return [];
      if (!field || value === true) return [text ? "" : (widget.title ?? field?.label ?? "")];
      return Array.isArray(value) ? value.map((item) => format.value(item)) : [format.label(of, labelled, field)];
    };
    const now = words(row, mark);
    const present = mark?.added ? [] : mark?.was ? words({ ...row, ...mark.was }) : now;
    const badge = (word: string, state?: string) => (
      <span
        class="graft-card-badge"
        data-widget={widget.id}
        data-shade={mark?.tone}
        data-drafted={state}
        title={widget.title}
      >
        {text && word ? `${text} ` : text}
        <bdi>{word}</bdi>
      </span>
    );
    return [
      present.filter((word) => !now.includes(word)).map((word) => badge(word, "gone")),
      now.map((word) => badge(word, drafted === "gone" ? drafted : present.includes(word) ? undefined : "added")),
      mark?.targets && <RowActions widget={widget} mark={mark} row={row} compact />,
    ];
  });
}

function CardProgress({ widget, lines }: PartProps) {
  const format = useFormat();
  const [field] = shownFields(widget);
  const name = widget.title ?? t("Progress");

  return lines.map(({ row, mark, drafted }) => {
    const share = field && row[field.name];
    const known = typeof share === "number";
    const actions = mark?.targets && <RowActions widget={widget} mark={mark} row={row} compact={known} />;
    if (!known) return actions && <span class="graft-card-unset">{actions}</span>;
    return (
      <div
        key={mark?.key}
        class="graft-card-progress"
        data-widget={widget.id}
        data-shade={mark?.tone}
        data-drafted={drafted}
        title={name}
      >
        <span class="graft-card-bar" role="img" aria-label={name} style={{ "--done": `${share * 100}%` }} />
        {field && (
          <Changed was={mark?.was} field={field}>
            {format.value(share, field)}
          </Changed>
        )}
        {actions}
      </div>
    );
  });
}

function CardList({ widget, card, lines }: PartProps) {
  const fields = shownFields(widget);
  const more = widget.body.more?.[card];
  return (
    <div class="graft-card-list" data-widget={widget.id}>
      {widget.body.text && <strong dir="auto">{widget.body.text}</strong>}
      <ul aria-label={widget.title}>
        {lines.map(({ row, mark, drafted }) => {
          const values = fields.filter(({ name }) => !isBlank(row[name]) || isChanged(mark?.was, name));
          return (
            <li key={mark?.key} data-shade={mark?.tone} data-drafted={drafted}>
              <span>
                {values.map((field, i) => [
                  i > 0 && " · ",
                  <Value key={field.name} field={field} row={row} mark={mark} />,
                ])}
              </span>
              {mark?.targets && <RowActions widget={widget} mark={mark} row={row} compact />}
            </li>
          );
        })}
      </ul>
      {more && plural(more, "and {n} more", "and {n} more")}
    </div>
  );
}

interface ColumnFiguresProps {
  board: LiveBoard;
  headings: Heading[];
  widgets: Widget[];
  rank: number;
}

/** Draws a feature's figures in the app's column headings. */
export function ColumnFigures({ board, headings, widgets, rank }: ColumnFiguresProps) {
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
  const { columns, lanes, value, text, labelled = [] } = widget.body;
  const i = columns.findIndex((column, i) => column === heading.column && (!lanes || lanes[i] === heading.lane));
  const [row, mark] = [widget.rows[i], widget.marks?.[i]];
  const gone = widget.difference?.gone?.find(
    ({ on = [] }) => on[0] === heading.column && (!lanes || on[1] === heading.lane),
  );
  const was = mark?.added
    ? Object.fromEntries(widget.fields.map(({ name }) => [name, null]))
    : (mark?.was ?? gone?.row);
  const shown = [value, ...labelled].flatMap((name, place) => {
    const field = widget.fields.findLast((field) => field.name === name);
    if (!field || (isBlank(row?.[field.name]) && isBlank(own(was, field.name)))) return [];
    return [{ field, label: place === 0 ? text : labelOf(field), tone: own(mark?.tones, field.name) ?? mark?.tone }];
  });
  const scope = laned && !lanes ? t("in all lanes") : "";
  const figures = shown.map(({ field, label, tone }) => (
    <span class="graft-figure" data-widget={widget.id} data-tone={tone} title={widget.title}>
      {label && `${label} `}
      <b>{format.value(row?.[field.name], field)}</b>
      {scope && shown.length === 1 && ` ${scope}`}
    </span>
  ));
  // After several figures, the words would seem to belong to the last alone.
  return scope && shown.length > 1 ? [...figures, <span>({scope})</span>] : figures;
}
