import { useState } from "preact/hooks";
import type { Backend, Proposal } from "./backend";
import { type Edit, intentsOf, withEdits, withoutEdits } from "./draft";
import { type Sent, unappliedEdits, type Work } from "./standing";
import { useFollowing } from "./use-following";
import { useStored } from "./use-stored";

const noWork: Work = { draft: [], sent: [] };

export interface Workbench extends Work {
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
export function useWork(backend: Backend, storageKey: string): Workbench {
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
    renew(sent) {
      const { id } = sent.proposal;
      const edits = unappliedEdits(sent);
      // Graft does not renew a review of an earlier revision. The same edits are then put to the present one.
      const anew = (refusal: Error) => (edits.length > 0 ? backend.propose(intentsOf(edits)) : Promise.reject(refusal));
      propose(
        () => backend.renew(id).catch(anew),
        (now, proposal) => ({ ...now, sent: [...without(now, id), { proposal, edits }] }),
      );
    },
    forget: ({ proposal }) => update((now) => ({ ...now, sent: without(now, proposal.id) })),
  };
}
