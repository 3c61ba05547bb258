import { useEffect, useRef, useState } from "preact/hooks";
import type { Backend, Proposal } from "./backend";
import { type Edit, intentsOf, withEdits, withoutEdits } from "./draft";
import { isOpen, type Sent, type Work, withStates } from "./standing";
import { useStored } from "./use-stored";

const noWork: Work = { draft: [], sent: [] };
const followEveryMs = 1000;
/** How long the outcome stays of a review that needs nothing more from the viewer. */
const outcomeShownMs = 30_000;

export interface Desk extends Work {
  sending: boolean;
  /** Why the last attempt to propose was refused. */
  refusal: string;
  stage(edits: Edit[]): void;
  discard(edits: Edit[]): void;
  /** Proposes the draft, with these edits added, as one review. */
  submit(added?: Edit[]): void;
  renew(sent: Sent): void;
  forget(sent: Sent): void;
}

/** Keeps a feature's draft and follows the reviews made from it. */
export function useWork(backend: Backend, storageKey: string): Desk {
  const [work, update] = useStored(storageKey, noWork);
  const [sending, setSending] = useState(false);
  const [refusal, setRefusal] = useState("");
  useFollowing(backend, work, update);

  const redraft = (change: (draft: Edit[]) => Edit[]) => {
    setRefusal("");
    update((now) => ({ ...now, draft: change(now.draft) }));
  };
  const propose = (request: () => Promise<Proposal>, record: (now: Work, proposal: Proposal) => Work) => {
    if (sending) return;
    setSending(true);
    setRefusal("");
    request()
      .then((proposal) => update((now) => record(now, proposal)))
      .catch((error: Error) => setRefusal(error.message))
      .finally(() => setSending(false));
  };
  const without = (now: Work, id: string) => now.sent.filter(({ proposal }) => proposal.id !== id);

  return {
    ...work,
    sending,
    refusal,
    stage: (edits) => redraft((draft) => withEdits(draft, edits)),
    discard: (edits) => redraft((draft) => withoutEdits(draft, edits)),
    submit(added = []) {
      const edits = withEdits(work.draft, added);
      redraft((draft) => withEdits(draft, added));
      propose(
        () => backend.propose(intentsOf(edits)),
        (now, proposal) => ({
          draft: withoutEdits(now.draft, edits),
          sent: [...without(now, proposal.id), { proposal, edits }],
        }),
      );
    },
    renew: ({ proposal: { id }, edits }) =>
      propose(
        () => backend.renew(id),
        (now, proposal) => ({ ...now, sent: [...without(now, id), { proposal, edits }] }),
      ),
    forget: ({ proposal }) => update((now) => ({ ...now, sent: without(now, proposal.id) })),
  };
}

function useFollowing(backend: Backend, work: Work, update: (change: (now: Work) => Work) => void): void {
  const latest = useRef({ backend, work });
  latest.current = { backend, work };
  const anySent = work.sent.length > 0;

  useEffect(() => {
    if (!anySent) return;
    let timer: number | undefined;
    let stopped = false;
    const beat = async () => {
      const { backend, work } = latest.current;
      const before = work.sent.map(({ proposal }) => proposal).filter(mayChange);
      const ids = before.map(({ id }) => id);
      // The view already says when Graft cannot be reached, so a failed beat only waits for the next.
      const after = ids.length > 0 ? await backend.follow(ids).catch(() => before) : [];
      if (stopped) return;
      if (JSON.stringify(after) !== JSON.stringify(before) || work.sent.some(isSpent)) {
        update((now) => ({ ...now, sent: withStates(now.sent, ids, after, Date.now()).filter((s) => !isSpent(s)) }));
      }
      if (appliedIn(after) > appliedIn(before)) backend.changed();
      timer = setTimeout(beat, followEveryMs);
    };
    void beat();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [anySent, update]);
}

function mayChange({ items }: Proposal): boolean {
  return items.some(({ state }) => isOpen(state) || state === "needs_check");
}

function appliedIn(proposals: Proposal[]): number {
  return proposals.flatMap(({ items }) => items).filter(({ state }) => state === "applied").length;
}

function isSpent({ proposal, ended }: Sent): boolean {
  const settled = proposal.items.every(({ state }) => ["applied", "rejected", "dismissed"].includes(state));
  return settled && !proposal.omitted && ended !== undefined && Date.now() - ended > outcomeShownMs;
}
