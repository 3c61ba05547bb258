import { useEffect, useState } from "preact/hooks";

/** So many elements come or change in one step, and as many go, which keeps a large board answering meanwhile. */
export const STEP = 12;

/** Swaps in the wanted elements a few at a time, the first first. Preact skips an element that it has drawn before. */
export function useGradually<T extends { key: unknown }>(wanted: T[]): T[] {
  const [shown, setShown] = useState<T[]>([]);
  useEffect(() => {
    const before = new Map(shown.map((element) => [element.key, element]));
    let room = STEP;
    const next = wanted.flatMap((element) => {
      const old = before.get(element.key);
      before.delete(element.key);
      return old === element || room-- > 0 ? [element] : old ? [old] : [];
    });
    next.push(...[...before.values()].slice(STEP));
    if (next.length !== shown.length || next.some((element, i) => element !== shown[i])) setShown(next);
  }, [wanted, shown]);
  return shown;
}
