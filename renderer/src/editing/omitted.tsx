import { idLabel } from "../format";
import type { Omission } from "../generated/review";
import { plural, say } from "../i18n";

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
