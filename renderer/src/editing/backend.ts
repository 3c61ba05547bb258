import type { Choice } from "../generated/blueprint";
import type { Omission } from "../generated/review";
import type { Intent, Mark } from "../generated/view";

/** What editing needs of Graft. A refusal is a rejected promise whose message gives the reason. */
export interface Backend {
  /** The revision of the feature that is on the screen. */
  revision(): number;
  choices(intent: Intent, param: string): Promise<Choice[]>;
  /** The marks of a widget's matching rows that have an action, on all its pages. */
  selectable(widget: string): Promise<Mark[]>;
  /** Makes one review of all the intents, unless the revision that they were drafted on is no longer the feature's. */
  propose(intents: Intent[], revision: number): Promise<Proposal>;
  /** Gives the present state of reviews, leaving out those it does not know. */
  follow(ids: string[]): Promise<Proposal[]>;
  /** Proposes the unmade changes of a review again, from fresh values, and gives that same review as it then stands. */
  renew(id: string): Promise<Proposal>;
  /** Told when a change has reached the app. */
  changed(): void;
  /** The owner pane's address, without its secret. Absent where Hermes shows the pane. */
  paneLink?: string;
}

/** What a page may know of a review that it proposed. */
export interface Proposal {
  id: string;
  state: string;
  items: Array<{ action: string; record: number | string; state: string; message?: string }>;
  /** The id of the review in which the owner has something to do: this one, or a renewal or an undo of it. */
  awaits?: string;
  can_renew?: boolean;
  /** How many items the owner left out on purpose. */
  dropped?: number;
  /** The proposed changes that the app would not allow, or that would change nothing. */
  omitted?: Omission[];
}
