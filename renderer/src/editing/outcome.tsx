import { idLabel } from "../format";
import type { Omission } from "../generated/review";
import { plural, say } from "../i18n";

/** How many changes of a review ended in each way. */
interface Tally {
  total: number;
  applied: number;
  undone: number;
  /** The owner left these out on purpose, so they are not missed. */
  dropped: number;
}

/** Says how a review's changes stand, in the same words on a page and in a pane. */
export function outcomeText({ total, applied, undone, dropped }: Tally): string {
  const kept = total - dropped;
  return [
    kept > undone && plural(kept, "{applied} of {n} change applied.", "{applied} of {n} changes applied.", { applied }),
    undone > 0 && plural(undone, "{n} change was undone.", "{n} changes were undone."),
    dropped > 0 && plural(dropped, "You left out {n} change.", "You left out {n} changes."),
  ]
    .filter(Boolean)
    .join(" ");
}

const shownUnasked = 3;

/** Names the proposed changes that a review leaves out, each with its reason. */
export function Omitted({ omitted }: { omitted: Omission[] }) {
  return (
    <details class="graft-omitted graft-alert" data-tone="warning" open={omitted.length <= shownUnasked}>
      <summary>
        {plural(omitted.length, "{n} proposed change was left out", "{n} proposed changes were left out")}
      </summary>
      <ul>
        {omitted.map(({ index, record, title, reason }) => (
          <li key={index}>
            <bdi>{`${idLabel(record)} ${title ?? ""}`}</bdi> — <bdi>{say(reason)}</bdi>
          </li>
        ))}
      </ul>
    </details>
  );
}
