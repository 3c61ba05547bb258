import { useEffect, useRef, useState } from "preact/hooks";
import type { Request } from "../../generated/owner";
import type { Review } from "../../generated/review";
import { Refusal } from "../client";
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
        // What Graft now refuses to show must leave the screen. While it only cannot be reached, the review stays.
        setShown((last) => (error instanceof Refusal ? { error } : { ...last, error }));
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

/** How long a saved tick stands in for the review's own, which is ample for the review to be read again. */
const aheadMs = 10_000;

/**
 * Which items of a review are ticked. Graft keeps that, so it is the same after a reload and in every pane.
 * A tick made here shows at once, and stays on this screen even if it cannot be saved.
 */
export class Ticks {
  private readonly ahead = new Map<number, { keep: boolean; saved?: number }>();
  private last: Promise<unknown> = Promise.resolve();

  /** send gives undefined when the request failed. */
  constructor(private readonly send: (request: Request) => Promise<unknown>) {}

  /** The indexes of the pending items that are ticked. */
  kept({ items, unticked = [] }: Review): number[] {
    for (const [index, { keep, saved }] of this.ahead) {
      if (saved && (keep !== unticked.includes(index) || Date.now() - saved > aheadMs)) this.ahead.delete(index);
    }
    return pendingIndexes(items).filter((index) => this.ahead.get(index)?.keep ?? !unticked.includes(index));
  }

  set(id: string, items: number[], keep: boolean): void {
    const tick: { keep: boolean; saved?: number } = { keep };
    for (const index of items) this.ahead.set(index, tick);
    // One at a time, so that the last tick made is the last one saved.
    this.last = this.last.then(async () => {
      if (await this.send({ op: "tick", id, items, on: keep })) tick.saved = Date.now();
    });
  }
}

export function pendingIndexes(items: Review["items"]): number[] {
  return items.filter(({ state }) => state === "pending").map(({ index }) => index);
}
