import type { Mark, Row, Widget } from "../generated/view";
import { t } from "../i18n";
import { Icon } from "../parts";
import { ActionButtons } from "./action-buttons";
import { useSession } from "./provider";
import { rowStateOf } from "./row-state";
import { StateChip } from "./state-chip";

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
  if (session && mark?.view_only) return <ViewOnly compact={compact} />;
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

/** Stands where the buttons would be, to say why there are none. */
function ViewOnly({ compact }: Pick<Props, "compact">) {
  const why = t("View only: your role in this project does not let you change it.");
  return (
    <span class="graft-row-actions graft-view-only" role="img" aria-label={why} title={why}>
      <Icon name="lock" />
      {!compact && t("View only")}
    </span>
  );
}

/** Shows how far a row's latest change has got: draft, pending, then its outcome. */
export function RowStatus({ widget, mark }: { widget: Widget; mark: Mark | undefined }) {
  const session = useSession();
  const rowState = session && mark && rowStateOf(session, widget, mark);
  return rowState ? <StateChip state={rowState.state} detail={rowState.message} /> : null;
}
