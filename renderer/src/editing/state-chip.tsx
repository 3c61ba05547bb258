import { states } from "./states";

/** Names the state of a draft, a review or one of its items. */
export function StateChip({ state, detail }: { state: string; detail?: string }) {
  const known = states[state];
  return (
    <span class="graft-state" data-tone={known?.tone ?? "muted"} data-state={state} title={detail}>
      {known?.label() ?? state}
    </span>
  );
}
