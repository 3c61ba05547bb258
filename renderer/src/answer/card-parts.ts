import type { ComponentChildren, ComponentType } from "preact";
import type { Card, Entries, View } from "../generated/view";
import type { EntryStore } from "../widgets/input/entering";
import type { AnswerBackend } from "./answering";

export interface FootProps {
  view: View;
  card: Card;
  /** No step is still to come. */
  isLast: boolean;
  /** Stands beside the buttons. */
  children?: ComponentChildren;
}

export interface ProviderProps {
  live: { view?: View; answers: AnswerBackend; entries: EntryStore; setUnsaved(unsaved: Entries | undefined): void };
  children: ComponentChildren;
}

/** What a feature needs only if it asks questions. An app's page never shows one, so its bundle leaves these out: see install.tsx. */
export const cardParts: { Provider: ComponentType<ProviderProps>; Foot: ComponentType<FootProps> } = {
  Provider: ({ children }) => children,
  Foot: () => null,
};
