import { useState } from "preact/hooks";
import type { Widget } from "../generated/view";
import { t } from "../i18n";
import { Icon } from "../parts";
import type { Live } from "../session";
import { switched, titleOf } from "./switches";
import { ready } from "./widgets";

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
      <button type="button" class="graft-button" onClick={turnOff}>
        {t("Turn off")}
      </button>
      <button type="button" class="graft-tool" aria-label={t("Close")} title={t("Close")} onClick={() => close(drops)}>
        <Icon name="close" />
      </button>
    </div>
  );
}
