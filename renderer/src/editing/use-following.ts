import { useEffect, useRef } from "preact/hooks";
import type { Backend, Proposal } from "./backend";
import { isOpen, isSettled, type Sent, type Work } from "./row-state";

const followEveryMs = 1000;
/** A review that has ended can still be proposed again or undone, in a pane or in another tab. */
const followEndedEveryMs = 2500;
/** The most reviews that Graft tells of in one reply. */
const mostFollowed = 100;
/** How long a review that has ended counts as fresh: ample for the view that shows its changes to arrive. */
const freshMs = 3000;
/** How long the outcome stays of a review that needs nothing more from the viewer. */
const outcomeShownMs = 30_000;

/** Keeps the states of sent reviews current, and clears away those that have nothing more to say. */
export function useFollowing(backend: Backend, work: Work, update: (change: (now: Work) => Work) => void): void {
  const latest = useRef({ backend, work });
  latest.current = { backend, work };
  const anySent = work.sent.length > 0;

  useEffect(() => {
    if (!anySent) return;
    let timer: number | undefined;
    let stopped = false;
    const poll = async () => {
      const { backend, work } = latest.current;
      const before = work.sent.map(({ proposal }) => proposal).slice(-mostFollowed);
      const ids = before.map(({ id }) => id);
      // The view already says when Graft cannot be reached, so a failed poll only waits for the next.
      const after = await backend.follow(ids).catch(() => before);
      if (stopped) return;
      const aged = work.sent.some((sent) => isFinished(sent) || (sent.fresh && !isFresh(sent.ended, Date.now())));
      if (aged || JSON.stringify(after) !== JSON.stringify(before)) {
        update((now) => ({ ...now, sent: withStates(now.sent, ids, after, Date.now()).filter((s) => !isFinished(s)) }));
      }
      if (appliedIn(after) !== appliedIn(before)) backend.changed();
      timer = setTimeout(poll, pauseAfter(after));
    };
    void poll();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [anySent, update]);
}

/** How long to wait before asking about these reviews again. */
export function pauseAfter(proposals: Proposal[]): number {
  return proposals.some(isUnderWay) ? followEveryMs : followEndedEveryMs;
}

function isUnderWay({ state, awaits }: Proposal): boolean {
  return isOpen(state) || awaits !== undefined;
}

function appliedIn(proposals: Proposal[]): number {
  return proposals.flatMap(({ items }) => items).filter(({ state }) => state === "applied").length;
}

function isFinished({ proposal, ended }: Sent): boolean {
  const settled = proposal.items.every(({ state }) => isSettled(state)) && !proposal.can_renew && !proposal.awaits;
  return settled && !proposal.omitted && ended !== undefined && Date.now() - ended > outcomeShownMs;
}

function isFresh(ended: number | undefined, now: number): boolean {
  return now - (ended ?? now) < freshMs;
}

/** Takes in the latest states of the reviews asked about. One that Graft no longer knows is forgotten. */
function withStates(sent: Sent[], asked: string[], latest: Proposal[], now: number): Sent[] {
  return sent.flatMap((entry) => {
    const proposal = asked.includes(entry.proposal.id)
      ? latest.find(({ id }) => id === entry.proposal.id)
      : entry.proposal;
    if (!proposal) return [];
    const same = JSON.stringify(proposal) === JSON.stringify(entry.proposal);
    const ended = isOpen(proposal.state) ? undefined : ((same ? entry.ended : now) ?? now);
    return [{ ...entry, proposal, ended, fresh: isFresh(ended, now) }];
  });
}
