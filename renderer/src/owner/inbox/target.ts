import type { Notice, Overview } from "../../generated/owner";
import { movedLink } from "../../parts/link";
import type { Route } from "../route";

/** The page of the app that a notice opens: its record's, or else its feature's. A review opens in the pane. */
export function linkOf({ review_id, url, feature_link }: Notice): string | undefined {
  const link = url ?? feature_link;
  const elsewhere = link && /^https?:\/\//.test(link) && !link.startsWith(`${location.origin}/`);
  return elsewhere && !review_id ? movedLink(link) : undefined;
}

/** The screen that a notice opens, where it has no link. */
export function routeOfNotice(notice: Notice, { features }: Overview): Route | undefined {
  if (notice.review_id) return { section: "reviews", id: notice.review_id };
  const onBoard = features.some(({ feature_id, board }) => board && feature_id === notice.feature_id);
  return onBoard && !linkOf(notice) ? { section: "board", id: notice.feature_id } : undefined;
}
