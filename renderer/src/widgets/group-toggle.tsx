import { useFormat } from "../format";
import type { Group, TableBody } from "../generated/widget";
import { Icon, toggled } from "../parts";
import type { WidgetProps } from "./props";
import { groupName } from "./sections";

/** A group's name and size. Pressing it closes or opens the group. */
export function GroupToggle({ widget, state, setState, readOnly, group }: WidgetProps<TableBody> & { group: Group }) {
  const format = useFormat();
  const name = (
    <>
      <bdi>{groupName(format, group, widget.body)}</bdi> <span class="graft-count">({format.number(group.count)})</span>
    </>
  );
  if (readOnly) return name;
  return (
    <button
      type="button"
      class="graft-plain graft-group-toggle"
      aria-expanded={!group.closed}
      onClick={() => setState(toggled(state, group.key))}
    >
      <Icon name={group.closed ? "next" : "down"} /> {name}
    </button>
  );
}
