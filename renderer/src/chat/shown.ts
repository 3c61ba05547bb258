import type { Page } from "../generated/view";

/** The only tool that a view in a chat calls. It carries the page protocol. */
export const PAGE_TOOL = "graft_page";

/** Stands for the address of a pane that has none: Hermes' own, or one that is not running. */
export const NO_PANE = "about:blank";

/** The capability of a host that has a pane of its own, and takes a link to NO_PANE for it. */
export const OWN_PANE = "graft/pane";

/** What is drawn from in a result of graft_show. */
export interface Shown {
  ok?: boolean;
  text?: string;
  title?: string;
  feature_id?: string;
  revision?: number;
  page?: Page;
  controls?: Record<string, unknown>;
  review_id?: string;
  /** In Hermes, whose profile and account it is. */
  scope?: string;
}

/** A host may hand over a result as JSON text or as what that holds. Anything else shows nothing. */
export function readShown(result: unknown): Shown {
  try {
    return { ...(typeof result === "string" ? JSON.parse(result) : result) };
  } catch {
    return {};
  }
}
