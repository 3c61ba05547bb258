import { useState } from "preact/hooks";
import { own } from "../format";
import type { Viewer, Widget } from "../generated/view";
import { plural, t } from "../i18n";
import { Button, IconButton } from "../parts";
import { Failure } from "../parts/failure";
import type { Live } from "../session";
import { type CardsWidget, ready } from "./widgets";

const OFF = "off";

export function isOn({ id }: Widget, viewer: Viewer): boolean {
  return !own(viewer.widgets, id)?.toggled?.includes(OFF);
}

/** The viewer's choices with one widget turned on or off. */
function switched(viewer: Viewer, { id }: Widget, on: boolean): Viewer {
  return { ...viewer, widgets: { ...viewer.widgets, [id]: { toggled: on ? [] : [OFF] } } };
}

/** Says what each widget is doing to the board, and turns it off or on with one click. */
export function Switches({ widgets, live: { viewer, setViewer } }: { widgets: Widget[]; live: Live }) {
  return widgets.map((widget) => {
    const on = isOn(widget, viewer);
    const toggle = () => setViewer(switched(viewer, widget, !on));
    const effect = on && effectOf(widget);
    return (
      <label
        key={widget.id}
        class="graft-switch"
        data-widget={widget.id}
        data-tone={effect ? toneOf(widget) : undefined}
      >
        <input type="checkbox" checked={on} onChange={toggle} />
        <bdi>{titleOf(widget)}</bdi>
        {effect && <b role="status">{effect}</b>}
      </label>
    );
  });
}

/** A widget that cannot be shown leaves the board as it is, and says so here. */
export function Failures({ widgets }: { widgets: Widget[] }) {
  return widgets
    .filter(({ state }) => state === "error")
    .map((widget) => (
      <div key={widget.id} class="graft-alert" data-tone="danger">
        <strong>{t("{title} cannot be shown.", { title: titleOf(widget) })}</strong>{" "}
        <Failure message={widget.message} sentence={widget.sentence} />
      </div>
    ));
}

function effectOf(widget: Widget): string | undefined {
  if (widget.state === "loading") return t("Loading…");
  if (widget.state === "error") return undefined;
  if (widget.type === "card_order") return t("reordered");
  if (widget.type !== "card_filter") return undefined;
  const hidden = (widget as CardsWidget).body.hidden?.length;
  return hidden ? plural(hidden, "{n} card hidden", "{n} cards hidden") : undefined;
}

function toneOf({ state }: Widget): string {
  return state === "ready" ? "warning" : "muted";
}

function titleOf({ title, type }: Widget): string {
  const names: Record<string, string> = {
    badge: t("Badges"),
    card_progress: t("Progress"),
    card_list: t("Lists"),
    highlight: t("Highlights"),
    card_filter: t("Filter"),
    card_order: t("Order"),
    column_figure: t("Column figures"),
  };
  return title ?? names[type] ?? type;
}

interface Props {
  /** The feature's widgets that are switched on. */
  widgets: Widget[];
  /** How many cards have been dropped into a list that a feature orders. */
  drops: number;
  live: Live;
}

/** Says why a dropped card does not stay where it was put, and offers the app's own order. */
export function DropNotice({ widgets, drops, live: { viewer, setViewer } }: Props) {
  const [closedAt, close] = useState(drops);
  const [order] = ready(widgets, "card_order");
  if (!order || drops === closedAt) return null;
  const turnOff = () => {
    close(drops);
    setViewer(switched(viewer, order, false));
  };
  return (
    <div class="graft-alert graft-drop-notice" data-tone="info" role="status">
      <span>
        {t("“{title}” decides the order of the cards here. Turn it off to see the card where you dropped it.", {
          title: titleOf(order),
        })}
      </span>
      <Button onClick={turnOff}>{t("Turn off")}</Button>
      <IconButton icon="close" label={t("Close")} onClick={() => close(drops)} />
    </div>
  );
}
