import { t } from "../i18n";
import { useOwner } from "./context";

/** Tells someone who is not an operator why they cannot confirm, and what would let them. */
export function GuestNote() {
  const { guest } = useOwner().overview;
  if (!guest) return null;
  return (
    <p class="owner-warning owner-guest graft-alert" data-tone="info" role="status">
      {t(
        "You can look and propose, but only an operator can confirm or change anything. To become one, have {id} added to the Graft plugin's setting “operators”.",
        { id: guest },
      )}
    </p>
  );
}
