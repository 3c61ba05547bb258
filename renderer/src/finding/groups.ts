import { t } from "../i18n";

/** A list longer than this offers the switcher beside it. Its key works in any list. */
export const MOST_UNSEARCHED = 6;

/** Gathers a list under its translated headings, each where its first item stood. A list without headings is one group, named "". */
export function grouped<T extends { heading?: string }>(items: T[]): Array<[string, T[]]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const heading = item.heading ? t(item.heading) : "";
    groups.set(heading, [...(groups.get(heading) ?? []), item]);
  }
  return [...groups];
}
