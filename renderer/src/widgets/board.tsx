import "./board.css";

import type { RefObject } from "preact";
import { useRef, useState } from "preact/hooks";
import { RowStatus, useDropped, useEditing } from "../editing";
import { own, useFormat } from "../format";
import type { BoardBody, Lane } from "../generated/widget";
import { labelOf, t } from "../i18n";
import { Changed, Delta, Heading, isChanged, Pager, Scroller } from "../parts";
import { follow } from "../parts/follow-pointer";
import { nameOf } from "./chart/model";
import { elementAt, type Step, TileTools, useMoves } from "./placed/drag";
import { Details, fieldNamed, Name, rowName } from "./placed/face";
import type { WidgetProps } from "./props";
import { totalName } from "./sections";

export function Board(props: WidgetProps<BoardBody>) {
  const { widget, state, setState, readOnly } = props;
  const { lanes, field, lane_field: laneField } = widget.body;
  const format = useFormat();
  const editing = useEditing(widget);
  const root = useRef<HTMLDivElement>(null);
  const [said, note] = useMoves(root);
  const [over, setOver] = useState<number>();
  const [dropped, drop] = useDropped<string>();
  const cards = lanes.flatMap((lane, home) =>
    lane.rows.map((index) => {
      const to = lanes.findIndex(({ key }) => key === dropped.get(widget.marks?.[index]?.key ?? ""));
      return { index, home, place: to < 0 ? home : to };
    }),
  );
  const accepts = (place: number) => !!lanes[place] && (lanes[place].value !== null || isClearable(widget));
  const move = (index: number, place: number, byKey: boolean) => {
    const [mark, lane] = [widget.marks?.[index], lanes[place]];
    if (!mark || !lane) return;
    editing.stage(mark, { [field]: lane.value });
    drop(mark.key, lane.key);
    note(`${rowName(format, { widget, index })}: ${nameOf(format, lane, laneField)}`, byKey ? mark : undefined);
  };
  return (
    <Scroller>
      <div ref={root} class="graft-lanes">
        {lanes.map((lane, place) => {
          const held = cards.filter((card) => card.place === place);
          held.sort((a, b) => Number(a.home === place) - Number(b.home === place));
          return (
            <div key={lane.key} class="graft-lane" data-lane={place} data-over={over === place}>
              <LaneHead {...props} lane={lane} />
              <ul>
                {held.map((card) => (
                  <Card key={widget.marks?.[card.index]?.key} {...{ widget, root, accepts, move, setOver }} {...card} />
                ))}
              </ul>
              <Pager
                widget={{ ...widget, offset: lane.offset, page_size: lane.page_size, total: lane.count }}
                setState={({ offset = 0 }) => setState({ offsets: { ...state.offsets, [lane.key]: offset } })}
                readOnly={readOnly}
              />
            </div>
          );
        })}
      </div>
      <p class="graft-unseen" role="status">
        {said}
      </p>
    </Scroller>
  );
}

function LaneHead({ widget, lane }: WidgetProps<BoardBody> & { lane: Lane }) {
  const was = own(widget.difference?.groups, lane.key);
  const format = useFormat();
  return (
    <div class="graft-lane-head">
      <Heading>
        <bdi>{nameOf(format, lane, widget.body.lane_field)}</bdi>{" "}
        <span class="graft-count">({format.number(lane.count)})</span> <Delta now={lane.count} was={was?.count} />
      </Heading>
      <div class="graft-details">
        {widget.body.total_fields?.map(({ op, field }) => (
          <span key={field.name}>
            {labelOf(fieldNamed(widget, field.name))}
            {op !== "sum" && ` (${totalName(op)})`}:{" "}
            <Changed was={was?.totals} field={field}>
              {format.value(own(lane.totals, field.name), field) || "–"}
            </Changed>
          </span>
        ))}
      </div>
    </div>
  );
}

function isClearable(widget: WidgetProps<BoardBody>["widget"]): boolean {
  const { edit } = fieldNamed(widget, widget.body.field);
  const action = widget.actions?.find(({ id }) => id === edit?.action);
  return !!action?.asks?.some(({ param, clearable }) => param === edit?.param && clearable);
}

/** A drag this near the board's edge scrolls it. */
const EDGE_PX = 40;
const SCROLL_PX = 16;

interface Props {
  widget: WidgetProps<BoardBody>["widget"];
  root: RefObject<HTMLElement | null>;
  index: number;
  /** The lane that the view has it in, and the one that it is drawn in. */
  home: number;
  place: number;
  accepts(lane: number): boolean;
  move(index: number, lane: number, byKey: boolean): void;
  setOver(lane: number | undefined): void;
}

function Card({ widget, root, index, home, place, accepts, move, setOver }: Props) {
  const mark = widget.marks?.[index];
  const movable = useEditing(widget).canEdit(mark, widget.body.field);
  const [translate, setTranslate] = useState<string>();
  const onStep = ({ along }: Step) => along !== 0 && accepts(place + along) && move(index, place + along, true);
  const onPointerDown = (press: PointerEvent) => {
    const scroller = root.current?.parentElement;
    if (!movable || !scroller) return;
    const scrolled = scroller.scrollLeft;
    let lane: number | undefined;
    follow(press, {
      move(event) {
        scrollToward(scroller, event.clientX);
        const under = Number(elementAt(root.current, "[data-lane]", event)?.dataset.lane);
        lane = under !== place && accepts(under) ? under : undefined;
        setOver(lane);
        const sideways = event.clientX - press.clientX + scroller.scrollLeft - scrolled;
        setTranslate(`${sideways}px ${event.clientY - press.clientY}px`);
      },
      end(dropped) {
        setOver(undefined);
        setTranslate(undefined);
        if (dropped && lane !== undefined) move(index, lane, false);
      },
    });
  };
  return (
    <li
      class="graft-tile graft-lane-card"
      data-tone={mark?.tone}
      data-moved={home !== place || !!mark?.added || isChanged(mark?.was, widget.body.field)}
      data-movable={movable}
      data-held={!!translate}
      style={{ translate }}
      onPointerDown={onPointerDown}
    >
      <Name widget={widget} index={index} />
      <Details widget={widget} index={index} />
      <RowStatus widget={widget} mark={mark} />
      <TileTools {...{ widget, index, movable, onStep }} hint={t("Arrow keys move it to the next lane.")} />
    </li>
  );
}

function scrollToward(scroller: Element, x: number): void {
  const { left, right } = scroller.getBoundingClientRect();
  scroller.scrollBy(SCROLL_PX * (Number(x > right - EDGE_PX) - Number(x < left + EDGE_PX)), 0);
}
