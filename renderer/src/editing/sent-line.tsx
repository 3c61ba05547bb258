import type { Omission } from "../generated/review";
import { plural, t } from "../i18n";
import { Button, LinkButton } from "../parts/button";
import type { Proposal } from "./backend";
import { Omitted, outcomeText } from "./outcome";
import type { Session } from "./provider";
import { isOpen, isSettled, type Sent } from "./row-state";
import { StateChip } from "./state-chip";

/** One review made from this page: where to confirm it, then how it ended. */
export function SentLine({ session, sent }: { session: Session; sent: Sent }) {
  const { proposal } = sent;
  const { paneLink } = session.backend;
  const pending = proposal.state === "pending";
  return (
    <div class="graft-draft-line">
      <StateChip state={proposal.state} />
      <span class="graft-draft-text">
        {summary(proposal)} {pending && !paneLink && t("Confirm in the Graft pane in Hermes.")}
        <bdi>{proposal.items.find((item) => !isSettled(item.state) && item.message)?.message}</bdi>
      </span>
      <span class="graft-draft-buttons">
        {!isOpen(proposal.state) && <LinkButton onClick={() => session.forget(sent)}>{t("Dismiss")}</LinkButton>}
        {proposal.can_renew && (
          <Button disabled={session.sending} onClick={() => session.renew(sent)}>
            {t("Propose again")}
          </Button>
        )}
        {proposal.awaits && paneLink && (
          <a
            class="graft-button graft-primary"
            href={`${paneLink}#review=${proposal.awaits}`}
            target="_blank"
            rel="noopener"
          >
            {t("Open the review")}
          </a>
        )}
      </span>
      {proposal.omitted && <Omitted omitted={proposal.omitted.map((omission) => named(omission, sent))} />}
    </div>
  );
}

/** Graft has no title for a row that has gone, but the draft had. */
function named(omission: Omission, { edits }: Sent): Omission {
  const edit = edits.find(({ action, row }) => action.type === omission.action && row.record === omission.record);
  return { ...omission, title: omission.title ?? edit?.row.name };
}

function summary({ state, items, dropped = 0 }: Proposal): string {
  const count = (wanted: string) => items.filter((item) => item.state === wanted).length;
  if (state === "pending") return plural(count("pending"), "{n} change awaits you.", "{n} changes await you.");
  return outcomeText({ total: items.length, applied: count("applied"), undone: count("undone"), dropped });
}
