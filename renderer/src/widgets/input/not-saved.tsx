import { t } from "../../i18n";
import type { Ahead } from "./entering";

/** Says why a widget's entries are not saved. One that is merely on its way needs no word. */
export function NotSaved({ unsaved }: { unsaved: Ahead[] }) {
  const reason = unsaved.find(({ refusal }) => refusal)?.refusal;
  if (!reason && !unsaved.some(({ delayed }) => delayed)) return null;
  return (
    <p class="graft-alert graft-not-saved" data-tone={reason ? "danger" : "warning"} role="alert">
      {reason
        ? t("Not saved: {reason}", { reason })
        : t("Not saved yet. It is kept here, and will be saved when Graft answers again.")}
    </p>
  );
}
