import type { Action } from "../generated/view";
import { labelOf, t } from "../i18n";
import { Button, Icon } from "../parts";
import { Menu } from "./menu";
import { type Session, type Subject, useSession } from "./provider";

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
        <Button
          key={action.id}
          aria-label={`${labelOf(action)}: ${name}`}
          aria-haspopup={action.asks?.length ? "dialog" : undefined}
          // The first click of a double one may move the rows, so that the second would land on another.
          onClick={(event) => event.detail < 2 && session.begin({ ...subject, anchor: event.currentTarget }, action)}
        >
          {labelOf(action)}
        </Button>
      ))}
      {menu.length > 0 && (
        <Button
          class="graft-more"
          aria-label={t("Actions for {name}", { name })}
          aria-haspopup="menu"
          onClick={(event) => session.open({ ...subject, anchor: event.currentTarget, menu })}
        >
          <Icon name="more" />
        </Button>
      )}
    </>
  );
}

export function ActionMenu({ session, subject, actions }: { session: Session; subject: Subject; actions: Action[] }) {
  const items = actions.map((action) => ({ label: labelOf(action), choose: () => session.begin(subject, action) }));
  return <Menu anchor={subject.anchor} items={items} onClose={() => session.open(undefined)} />;
}
