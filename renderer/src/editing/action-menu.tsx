import type { Action } from "../generated/view";
import { labelOf, t } from "../i18n";
import { Popup } from "./popup";
import type { Session, Subject } from "./provider";

export function ActionMenu({ session, subject, actions }: { session: Session; subject: Subject; actions: Action[] }) {
  return (
    <Popup anchor={subject.anchor} label={t("Actions")} onClose={() => session.open(undefined)}>
      <div class="graft-menu" role="menu" aria-label={t("Actions")} onKeyDown={moveFocus}>
        {actions.map((action) => (
          <button key={action.id} type="button" role="menuitem" onClick={() => session.begin(subject, action)}>
            {labelOf(action)}
          </button>
        ))}
      </div>
    </Popup>
  );
}

function moveFocus(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const items = [...event.currentTarget.querySelectorAll("button")];
  const at = items.findIndex((item) => item.matches(":focus"));
  const to = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  items.at(to)?.focus();
}
