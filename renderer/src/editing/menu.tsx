import { t } from "../i18n";
import { Popup } from "./popup";

export interface MenuItem {
  label: string;
  choose(): void;
}

interface Props {
  anchor: HTMLElement;
  items: MenuItem[];
  onClose(): void;
}

/** A list of actions beside its button. It is not modal, since that has the browser style the whole page again. */
export function Menu({ anchor, items, onClose }: Props) {
  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLElement }) => {
    const buttons = [...event.currentTarget.querySelectorAll("button")];
    const at = buttons.findIndex((button) => button.matches(":focus"));
    const [next, previous] = [(at + 1) % buttons.length, at - 1];
    const to = { ArrowDown: next, ArrowUp: previous, Tab: event.shiftKey ? previous : next, Home: 0, End: -1 }[
      event.key
    ];
    if (to === undefined && event.key !== "Escape") return;
    event.preventDefault();
    if (to === undefined) onClose();
    else buttons.at(to)?.focus();
  };
  return (
    <Popup anchor={anchor} label={t("Actions")} modal={false} onClose={onClose}>
      <div class="graft-menu" role="menu" aria-label={t("Actions")} tabIndex={-1} onKeyDown={onKeyDown}>
        {items.map(({ label, choose }, i) => (
          <button key={i} type="button" role="menuitem" onClick={choose}>
            {label}
          </button>
        ))}
      </div>
    </Popup>
  );
}
