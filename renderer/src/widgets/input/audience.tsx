import type { Audience } from "../../generated/view";
import { t } from "../../i18n";

/** Says where entries are kept apart. Pages and the own board otherwise show the same, which needs no word. */
export function AudienceNote({ audience }: { audience?: Audience }) {
  if (audience !== "board" && audience !== "beside_board") return null;
  return (
    <p class="graft-muted graft-on-screen">
      {t(
        "What was entered on Graft's own board stays there. The list of features in the pane can move it into the app's pages.",
      )}
    </p>
  );
}
