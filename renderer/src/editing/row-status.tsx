import type { Mark, Widget } from "../generated/view";
import { useSession } from "./provider";
import { rowStateOf } from "./row-state";
import { StateChip } from "./state-chip";

/** Shows how far a row's latest change has got: draft, pending, then its outcome. */
export function RowStatus({ widget, mark }: { widget: Widget; mark: Mark | undefined }) {
  const session = useSession();
  const rowState = session && mark && rowStateOf(session, widget, mark);
  return rowState ? <StateChip state={rowState.state} detail={rowState.message} /> : null;
}
