import type { ChangeRequest } from "../finding/change-request";
import type { Reply, Request } from "../generated/owner";

/** All that a frame has stored, and which key it has just changed. The board of Graft 0.1 names none. */
export interface Stored {
  stored: Record<string, string>;
  key?: string;
}

/** What another frame has stored under a key, or with no value removed. */
export interface Changed {
  key: string;
  value?: string;
}

/** What the board in a sandboxed frame tells the program around it. */
export type FromFrame =
  | { ready: true }
  | { id: number; request: Request }
  | { id: number; change: ChangeRequest }
  | Stored
  | { link: string };

/** The answer to ready or to a request, news from another frame, or the feature to show. */
export type ToFrame =
  | { locale: string; stored: Record<string, string>; feature?: string }
  | { id: number; reply: Reply }
  | Changed
  | { feature: string };
