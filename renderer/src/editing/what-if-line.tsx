import { idLabel } from "../format";
import { say, t } from "../i18n";
import type { WhatIf } from "./use-what-if";

/** Turns between the draft and the present, and says what the draft's view leaves open. */
export function WhatIfLine({ whatIf: { on, turn, shown } }: { whatIf: WhatIf }) {
  const notes = shown?.loading ? t("Working out the effect…") : shown?.unforeseen?.map(say).join(" ");
  return (
    <div class="graft-draft-line graft-what-if">
      <label>
        <input type="checkbox" checked={on} onChange={({ currentTarget }) => turn(currentTarget.checked)} />{" "}
        {t("Show the result of these changes")}
      </label>
      <span class="graft-draft-text graft-muted">{on ? notes : t("This is the present.")}</span>
      {on && shown?.left_out && (
        <ul class="graft-alert graft-omitted" data-tone="warning" aria-label={t("Not shown")}>
          {shown.left_out.map(({ record, title, reason }, i) => (
            <li key={i}>
              <bdi>{[record && idLabel(record), title].filter(Boolean).join(" ")}</bdi> <bdi>{say(reason)}</bdi>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
