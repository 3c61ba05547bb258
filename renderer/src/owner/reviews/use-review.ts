import { useEffect, useRef, useState } from "preact/hooks";
import type { Request } from "../../generated/owner";
import type { Review } from "../../generated/review";
import { useOwner } from "../context";
import { stampOf } from "./wording";

export interface OpenReview {
  review?: Review;
  /** Why the review cannot be shown. */
  error?: Error;
  busy: boolean;
  /** Sends a decision about this review. One that makes a new review, as an undo does, leads there. */
  decide(decision: Request): void;
}

/** Follows one review, reading it again only when the overview shows that it may have moved on. */
export function useReview(id: string): OpenReview {
  const { client, overview, act, go } = useOwner();
  const [shown, setShown] = useState<{ review?: Review; error?: Error }>({});
  const [busy, setBusy] = useState(false);
  const [reads, setReads] = useState(0);
  const present = useRef(true);
  const readAgain = () => setReads((count) => count + 1);
  const stamp = stampOf(overview, id);

  useEffect(() => {
    present.current = true;
    let wanted = true;
    let retry: number | undefined;
    client
      .call({ op: "review", id })
      .then(({ review }) => wanted && setShown({ review }))
      .catch((error: Error) => {
        if (!wanted) return;
        setShown((last) => ({ ...last, error }));
        retry = setTimeout(readAgain, client.pollMs);
      })
      .finally(() => wanted && setBusy(false));
    return () => {
      wanted = present.current = false;
      clearTimeout(retry);
    };
  }, [id, stamp, reads]);

  const decide = async (decision: Request) => {
    setBusy(true);
    const made = (await act({ id, ...decision }))?.review;
    if (made && made.id !== id && present.current) go({ section: "reviews", id: made.id });
    readAgain();
  };
  return { ...shown, busy, decide };
}
