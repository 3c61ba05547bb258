import type { Action } from "../generated/view";
import { labelOf, t } from "../i18n";
import { Icon } from "../parts";
import { type Subject, useSession } from "./provider";

interface Props {
  subject: Omit<Subject, "anchor">;
  actions: Action[];
  /** How many controls there is room for. Actions beyond that go into a menu. */
  room: number;
  /** Names the rows for a screen reader, which meets the same buttons on each. */
  name: string;
}

export function ActionButtons({ subject, actions, room, name }: Props) {
  const session = useSession();
  if (!session) return null;
  const buttons = actions.length <= room ? actions : actions.slice(0, Math.max(room - 1, 0));
  const menu = actions.slice(buttons.length);
  return (
    <>
      {buttons.map((action) => (
        <button
          key={action.id}
          type="button"
          class="graft-button"
          aria-label={`${labelOf(action)}: ${name}`}
          aria-haspopup={action.asks?.length ? "dialog" : undefined}
          onClick={(event) => session.begin({ ...subject, anchor: event.currentTarget }, action)}
        >
          {labelOf(action)}
        </button>
      ))}
      {menu.length > 0 && (
        <button
          type="button"
          class="graft-button graft-more"
          aria-label={t("Actions for {name}", { name })}
          aria-haspopup="menu"
          onClick={(event) => session.open({ ...subject, anchor: event.currentTarget, menu })}
        >
          <Icon name="more" />
        </button>
      )}
    </>
  );
}
