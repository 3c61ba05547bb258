import { createContext } from "preact";
import type { AnswerReply, AnswerRequest } from "../generated/page";
import type { View, Widget } from "../generated/view";

/** What answering needs of a followed feature. */
export interface AnswerBackend {
  revision(): number;
  /** Gives the view once it holds all that has been entered. It rejects if Graft cannot be reached. */
  caughtUp(): Promise<View>;
  /** Takes a step with the card of that revision, and then brings the view up to date. */
  step(revision: number, request: Omit<AnswerRequest, "look">, view?: View): Promise<AnswerReply>;
  refresh(): void;
}

/** An attempt to go on, which the inputs of some widgets held up. */
export interface Attempt {
  /** Their missing answers are marked from then on. */
  widgets: string[];
  /** The one to turn to. */
  first?: Widget;
}

export interface Answering {
  attempt: Attempt;
  /** Says whether the inputs of one step, or else of all, are free of problems. If not, it marks them. */
  check(step?: string): Promise<boolean>;
  busy: boolean;
  /** Why the last step failed. */
  failure: string;
  /** Another window's answer was stored before this one's. */
  overtaken: boolean;
  inChat: boolean;
  submit(button: string): void;
  cancel(): void;
  propose(): void;
  deliver(): void;
}

/** Undefined where nothing can be answered, as in a report. */
export const AnsweringContext = createContext<Answering | undefined>(undefined);
