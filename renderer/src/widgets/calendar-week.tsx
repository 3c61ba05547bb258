import type { RefObject } from "preact";
import { RowActions } from "../editing";
import { useFormat } from "../format";
import type { CalendarBody } from "../generated/widget";
import { t } from "../i18n";
import { More, whenText } from "./calendar-agenda";
import { dateOf, daysFrom } from "./placed/days";
import { elementAt } from "./placed/drag";
import { Details, Name, rowName, rowSummary } from "./placed/face";
import { Grip, type Step } from "./placed/grip";
import { Handles } from "./placed/handles";
import type { Item, Part, Schedule } from "./placed/schedule";
import type { WidgetProps } from "./props";

/** How many lines a week has in a month. */
const MONTH_LINES = 4;

interface Props extends WidgetProps<CalendarBody> {
  schedule: Schedule;
  items: Item[];
  root: RefObject<HTMLElement | null>;
  /** The visible days, and the first of this week. */
  from: number;
  to: number;
  first: number;
}

/** The part of an item that lies in one week: its days there, and its line. */
interface Piece {
  item: Item;
  days: number[];
  line: number;
}

export function Week(props: Props) {
  const { widget, readOnly, items, first } = props;
  const { window: shown, unsent } = widget.body;
  const format = useFormat();
  const pieces = piecesOf(items, first);
  const room = shown.zoom === "month" && !readOnly ? MONTH_LINES : Infinity;
  const lines = Math.min(Math.max(...pieces.map(({ line }) => line + 1), 1), room);
  return (
    <div class="graft-week" style={{ gridTemplateRows: `26px repeat(${lines}, auto) 1fr` }}>
      {daysFrom(first, 7).map((day, column) => {
        const date = dateOf(day);
        const more = pieces.filter(({ days, line }) => line >= room && days.includes(day)).length + (unsent[date] ?? 0);
        return [
          <div
            key={day}
            class="graft-day"
            data-day={day}
            data-outside={shown.zoom === "month" && date.slice(0, 7) !== shown.anchor.slice(0, 7)}
            aria-current={date === format.today ? "date" : undefined}
            style={{ gridColumn: String(column + 1) }}
          >
            <span class="graft-day-number" aria-hidden="true">
              {format.custom(date, { day: "numeric" })}
            </span>
            <span class="graft-unseen">{format.date(date)}</span>
          </div>,
          ...pieces
            .filter(({ days, line }) => days[0] === day && line < room)
            .map((piece) => <Entry key={`row ${piece.item.mark.key}`} {...props} piece={piece} />),
          more > 0 && (
            <div key="more" style={{ gridArea: `${lines + 2} / ${column + 1}` }}>
              <More {...props} date={date} count={more} />
            </div>
          ),
        ];
      })}
    </div>
  );
}

/** Gives each item the first line that is free on all its days. Moved ones choose first, so that they stay in view. */
function piecesOf(items: Item[], first: number): Piece[] {
  const pieces = items
    .map((item) => ({ item, days: daysFrom(first, 7).filter((day) => item.first <= day && day <= item.last), line: 0 }))
    .filter(({ days }) => days.length > 0)
    .sort((a, b) => Number(b.item.moved) - Number(a.item.moved) || b.days.length - a.days.length);
  const taken: number[] = [];
  for (const piece of pieces) {
    const wanted = piece.days.reduce((bits, day) => bits | (1 << (day - first)), 0);
    while ((taken[piece.line] ?? 0) & wanted) piece.line++;
    taken[piece.line] = (taken[piece.line] ?? 0) | wanted;
  }
  return pieces.sort((a, b) => a.line - b.line);
}

function Entry({ widget, schedule, root, from, to, first, piece }: Props & { piece: Piece }) {
  const format = useFormat();
  const { item, days, line } = piece;
  const { index, mark, can } = item;
  const when = whenText(format, widget, item);
  const onPress = (press: PointerEvent, part: Part) =>
    schedule.drag(press, item, part, (event) => {
      const day = elementAt(root.current, "[data-day]", event)?.dataset.day;
      return day === undefined ? undefined : Number(day);
    });
  const onStep = ({ along, down, shift }: Step) => {
    const [part, by] = [shift || !can.whole ? "end" : "whole", along + 7 * down] as const;
    if (item.last + by >= from && (part === "end" || item.first + by <= to)) schedule.step(item, part, by);
  };
  return (
    <div
      class="graft-tile graft-event graft-tight"
      title={`${rowSummary(format, { widget, index })}\n${when}`.trim()}
      data-tone={mark.tone}
      data-moved={item.moved}
      data-movable={can.whole}
      data-from-earlier={item.first < first}
      data-into-later={item.last > first + 6}
      style={{ gridArea: `${line + 2} / ${(days[0] ?? first) - first + 1} / auto / span ${days.length}` }}
      onPointerDown={(press) => onPress(press, "whole")}
    >
      <Name widget={widget} index={index} />
      {widget.body.window.zoom === "week" && <Details widget={widget} index={index} lead={when} />}
      <span class="graft-tile-tools">
        {(can.whole || can.end) && (
          <Grip
            mark={mark}
            name={rowName(format, { widget, index })}
            hint={t("Arrow keys move it; with Shift they move its end.")}
            onStep={onStep}
          />
        )}
        <RowActions widget={widget} mark={mark} row={widget.rows[index]} compact />
      </span>
      <Handles item={item} from={first} to={first + 6} onPress={onPress} />
    </div>
  );
}
