import type { Reply, Request } from "../generated/owner";

/** What the board in a sandboxed frame tells the program around it. */
export type FromFrame =
  { ready: true } | { id: number; request: Request } | { stored: Record<string, string> } | { link: string };

/** The answer to ready, or to a request. */
export type ToFrame = { locale: string; stored: Record<string, string> } | { id: number; reply: Reply };
