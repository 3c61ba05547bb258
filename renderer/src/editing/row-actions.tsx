import type { Mark, Row, Widget } from "../generated/view";
import { ActionButtons } from "./action-buttons";
import { useSession } from "./provider";
import { RowStatus } from "./row-status";

interface Props {
  widget: Widget;
  mark: Mark | undefined;
  row?: Row;
  /** Puts every action in one menu, as on a card, where it is the keyboard's way to do what dragging does. */
  compact?: boolean;
}

/** A row's status and the actions offered on it. */
export function RowActions({ widget, mark, row, compact }: Props) {
  const session = useSession();
  const actions = widget.actions?.filter(({ id }) => mark?.targets?.[id] !== undefined) ?? [];
  if (!session || !mark || actions.length === 0) return null;
  return (
    <span class="graft-row-actions">
      <RowStatus widget={widget} mark={mark} />
      <ActionButtons
        subject={{ widget, rows: [mark], row }}
        actions={actions}
        room={compact ? 0 : 2}
        name={mark.name ?? mark.key}
      />
    </span>
  );
}
