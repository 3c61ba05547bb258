import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../errors";
import type { Proposal } from "./backend";
import { ReviewLine } from "./draft-bar";
import { useSession } from "./provider";
import { pauseAfter } from "./use-following";

/** Follows a review that was not made from this window's draft, such as that of a card's answer. */
export function FollowedReview({ id }: { id: string }) {
  const backend = useSession()?.backend;
  const [proposal, setProposal] = useState<Proposal>();
  const [renewing, setRenewing] = useState(false);
  const [refusal, setRefusal] = useState("");
  useEffect(() => {
    let timer: number | undefined;
    let stopped = false;
    const poll = async () => {
      // The view already says when Graft cannot be reached, so a failed poll only waits for the next.
      const found = (document.hidden ? [] : await backend?.follow([id]).catch(() => [])) ?? [];
      if (stopped) return;
      if (found[0]) setProposal(found[0]);
      timer = setTimeout(poll, pauseAfter(found));
    };
    void poll();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [id, backend]);
  if (!backend || !proposal) return null;
  const renew = () => {
    setRenewing(true);
    setRefusal("");
    backend
      .renew(id)
      .then(setProposal, (failure) => setRefusal(messageOf(failure)))
      .finally(() => setRenewing(false));
  };
  return (
    <>
      <ReviewLine proposal={proposal} paneLink={backend.paneLink} busy={renewing} onRenew={renew} />
      {refusal && (
        <p class="graft-problem" role="alert">
          {refusal}
        </p>
      )}
    </>
  );
}
