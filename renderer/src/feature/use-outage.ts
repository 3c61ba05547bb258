import { useLayoutEffect, useState } from "preact/hooks";

interface Affected {
  trouble: string;
  asOf?: string | null;
}

/** The features on screen that cannot be refreshed, in the order in which they came to say so. */
const affected = new Map<object, Affected>();
const listeners = new Set<() => void>();

/**
 * Lets a page warn of an outage once, however many features it stops.
 * The first of them warns for all, and so gives the time of the oldest data among them.
 */
export function useOutage(trouble: string | undefined, asOf?: string | null): { isFirst: boolean; oldest?: string } {
  const [self] = useState({});
  const all = useAffected(trouble);
  useLayoutEffect(() => record(self, trouble ? { trouble, asOf } : undefined), [trouble, asOf]);
  useLayoutEffect(() => () => record(self, undefined), []);
  const times = all.flatMap(([, other]) => other.asOf ?? []);
  return { isFirst: all[0]?.[0] === self, oldest: times.sort((a, b) => Date.parse(a) - Date.parse(b))[0] };
}

/** Says whether a feature on screen warns of this trouble, so that the page around it need not. */
export function useIsWarnedOf(trouble: string | undefined): boolean {
  return useAffected(trouble).length > 0;
}

function useAffected(trouble: string | undefined): Array<[object, Affected]> {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const listener = () => redraw({});
    if (trouble) listeners.add(listener);
    return () => listeners.delete(listener);
  }, [trouble]);
  return [...affected].filter(([, other]) => other.trouble === trouble);
}

function record(self: object, feature: Affected | undefined): void {
  if (feature) affected.set(self, feature);
  else affected.delete(self);
  for (const listener of listeners) listener();
}
