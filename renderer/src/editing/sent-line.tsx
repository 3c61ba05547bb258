import { plural, t } from "../i18n";
import type { Proposal } from "./backend";
import { Omitted } from "./omitted";
import type { Session } from "./provider";
import { canRenew, isOpen, isSettled, type Sent } from "./standing";
import { StateChip } from "./state-chip";

/** One review made from this page: where to confirm it, then how it ended. */
export function SentLine({ session, sent }: { session: Session; sent: Sent }) {
  const { proposal } = sent;
  const { paneLink } = session.backend;
  const pending = proposal.state === "pending";
  const needsOwner = pending || proposal.items.some(({ state }) => state === "needs_check");
  return (
    <div class="graft-draft-line">
      <StateChip state={proposal.state} />
      <span class="graft-draft-text">
        {summary(proposal)} {pending && !paneLink && t("Confirm in the Graft pane in Hermes.")}
        <bdi>{proposal.items.find((item) => !isSettled(item.state) && item.message)?.message}</bdi>
      </span>
      <span class="graft-draft-buttons">
        {!isOpen(proposal.state) && (
          <button type="button" class="graft-link-button" onClick={() => session.forget(sent)}>
            {t("Dismiss")}
          </button>
        )}
        {canRenew(proposal) && (
          <button type="button" class="graft-button" disabled={session.sending} onClick={() => session.renew(sent)}>
            {t("Propose again")}
          </button>
        )}
        {needsOwner && paneLink && (
          <a
            class="graft-button graft-primary"
            href={`${paneLink}#review=${proposal.id}`}
            target="_blank"
            rel="noopener"
          >
            {t("Open the review")}
          </a>
        )}
      </span>
      {proposal.omitted && <Omitted omitted={proposal.omitted} />}
    </div>
  );
}

function summary({ state, items }: Proposal): string {
  if (state === "pending") return plural(items.length, "{n} change awaits you.", "{n} changes await you.");
  const applied = items.filter((item) => item.state === "applied").length;
  return plural(items.length, "{applied} of {n} change applied.", "{applied} of {n} changes applied.", { applied });
}
