import { useCallback, useState } from "preact/hooks";
import type { Widget } from "../generated/view";
import type { Backend, Proposal } from "./backend";
import { carriedOver, type Edit, intentsOf, withEdits, withoutEdits } from "./draft";
import type { Sent, Work } from "./row-state";
import { useFollowing } from "./use-following";
import { useStored } from "./use-stored";

const noWork: Work = { draft: [], sent: [] };

export interface Workbench extends Work {
  sending: boolean;
  /** Why the last attempt to propose was refused. */
  refusal: string;
  stage(edits: Edit[]): void;
  discard(edits: Edit[]): void;
  /** An edit as it would be under the revision on screen, if that still offers the same change. */
  carry(edit: Edit): Edit | undefined;
  /** Proposes the draft, with these edits added, as one review. Edits of another revision stay behind. */
  submit(added?: Edit[]): void;
  renew(sent: Sent): void;
  forget(sent: Sent): void;
}

/** Keeps a feature's draft and follows the reviews made from it. */
export function useWork(backend: Backend, storageKey: string, revision: number, widgets: Widget[]): Workbench {
  const [stored, store] = useStored(storageKey, noWork);
  const work = withKnownRows(stored);
  const update = useCallback((change: (now: Work) => Work) => store((now) => change(withKnownRows(now))), [store]);
  const carry = (edit: Edit) => carriedOver(edit, widgets, revision);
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
    carry,
    submit(added = []) {
      const edits = withEdits(work.draft, added).filter((edit) => edit.revision === revision);
      redraft((draft) => withEdits(draft, added));
      if (edits.length === 0) return;
      propose(
        () => backend.propose(intentsOf(edits), revision),
        (now, proposal) => ({
          draft: withoutEdits(now.draft, spentEdits(edits, proposal)),
          sent: [...without(now, proposal.id), { proposal, edits }],
        }),
      );
    },
    renew({ proposal: { id } }) {
      propose(
        () => backend.renew(id),
        (now, proposal) => ({
          ...now,
          sent: now.sent.map((entry) => (entry.proposal.id === id ? { proposal, edits: entry.edits } : entry)),
        }),
      );
    },
    forget: ({ proposal }) => update((now) => ({ ...now, sent: without(now, proposal.id) })),
  };
}

/** The edits that leave the draft. A refused one stays if it holds values that were entered and went nowhere else. */
function spentEdits(edits: Edit[], { omitted = [] }: Proposal): Edit[] {
  const isRefused = ({ action, row }: Edit) =>
    omitted.some((each) => each.action === action.type && each.record === row.record && !each.unchanged);
  const entered = ({ values }: Edit) => JSON.stringify(values);
  const safe = new Set(["{}", ...edits.filter((edit) => !isRefused(edit)).map(entered)]);
  return edits.filter((edit) => safe.has(entered(edit)));
}

/** The browser may hold an edit of "all matching rows" from release 0.1. Which rows were chosen cannot be known. */
function withKnownRows({ draft, sent }: Work): Work {
  const known = (edits: Edit[]) => edits.filter(({ row }) => row);
  return { draft: known(draft), sent: sent.map((entry) => ({ ...entry, edits: known(entry.edits) })) };
}
