import { useLayoutEffect, useState } from "preact/hooks";
import type { Draft } from "../generated/service";
import type { View } from "../generated/view";
import { intentsOf } from "./draft";
import { isOpen, type Work } from "./row-state";

/** The most reviews that Graft takes into a view. */
const mostReviews = 20;

/** How the view follows a draft. Graft works the draft out, and the page only says what it is. */
export interface DraftChannel {
  ask(draft: Draft | undefined): void;
  /** The draft that the view on screen was asked with, and what Graft made of it. */
  answered: Draft | undefined;
  shown: View["draft"];
}

export interface WhatIf {
  /** Whether there is anything to show but the present. */
  offered: boolean;
  on: boolean;
  turn(on: boolean): void;
  shown: View["draft"];
  /** Whether the view on screen has caught up with the last edit. */
  settled: boolean;
}

/** Has the view show a draft and the reviews made from it, unless the viewer has turned to the present. */
export function useWhatIf(channel: DraftChannel, work: Work, revision: number): WhatIf {
  const draft = draftOf(work, revision);
  const key = JSON.stringify(draft);
  // It stays off only until the next edit, which would otherwise seem to do nothing.
  const [offFor, setOffFor] = useState<string>();
  const on = draft !== undefined && offFor !== key;
  const asked = on ? key : undefined;
  useLayoutEffect(() => {
    channel.ask(on ? draft : undefined);
  }, [asked]);
  return {
    offered: draft !== undefined,
    on,
    turn: (next) => setOffFor(next ? undefined : key),
    shown: channel.shown,
    settled: JSON.stringify(channel.answered) === asked && !channel.shown?.loading,
  };
}

function draftOf({ draft, sent }: Work, revision: number): Draft | undefined {
  const intents = intentsOf(draft.filter((edit) => edit.revision === revision));
  const underWay = sent.filter(({ proposal, fresh }) =>
    proposal.items.some(({ state }) => isOpen(state) || (fresh && state === "applied")),
  );
  const reviews = underWay.map(({ proposal }) => proposal.id).slice(-mostReviews);
  return intents.length + reviews.length > 0 ? { revision, intents, reviews } : undefined;
}
