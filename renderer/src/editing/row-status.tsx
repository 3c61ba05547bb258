import type { Mark, Widget } from "../generated/view";
import { useSession } from "./provider";
import { standingOf } from "./standing";
import { StateChip } from "./state-chip";

/** Shows how far a row's latest change has got: draft, pending, then its outcome. */
export function RowStatus({ widget, mark }: { widget: Widget; mark: Mark | undefined }) {
  const session = useSession();
  const standing = session && mark && standingOf(session, widget, mark);
  return standing ? <StateChip state={standing.state} detail={standing.message} /> : null;
}
