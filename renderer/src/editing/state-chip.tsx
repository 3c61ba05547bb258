import { t } from "../i18n";

/** How the state of a draft, a review or one of its items is shown. */
export const states: Record<string, { tone: string; label: () => string }> = {
  draft: { tone: "muted", label: () => t("Draft") },
  pending: { tone: "warning", label: () => t("Awaiting review") },
  queued: { tone: "info", label: () => t("Confirmed") },
  applying: { tone: "info", label: () => t("Applying") },
  applied: { tone: "success", label: () => t("Applied") },
  renewed: { tone: "info", label: () => t("Proposed again") },
  undone: { tone: "muted", label: () => t("Undone") },
  partly_undone: { tone: "info", label: () => t("Partly undone") },
  partial: { tone: "warning", label: () => t("Mixed outcome") },
  replaced: { tone: "muted", label: () => t("Replaced") },
  rejected: { tone: "muted", label: () => t("Rejected") },
  expired: { tone: "muted", label: () => t("Expired") },
  stale: { tone: "warning", label: () => t("Changed meanwhile") },
  failed: { tone: "danger", label: () => t("Failed") },
  needs_check: { tone: "danger", label: () => t("Outcome unknown") },
  dismissed: { tone: "muted", label: () => t("Dismissed") },
};

/** Names the state of a draft, a review or one of its items. */
export function StateChip({ state, detail }: { state: string; detail?: string }) {
  const known = states[state];
  return (
    <span class="graft-state" data-tone={known?.tone ?? "muted"} data-state={state} title={detail}>
      {known?.label() ?? state}
    </span>
  );
}
