import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/**
 * Follows an element's width in pixels. The element must be drawn from the start.
 * A page is printed with no chance to measure, hidden tabs included, so the width on paper is given.
 */
export function useWidth(onPaper: number): [RefObject<HTMLDivElement | null>, number] {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [printing, setPrinting] = useState(false);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const listening = new AbortController();
    addEventListener("beforeprint", () => setPrinting(true), { signal: listening.signal });
    addEventListener("afterprint", () => setPrinting(false), { signal: listening.signal });
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    setWidth(element.clientWidth);
    return () => {
      listening.abort();
      observer.disconnect();
    };
  }, []);
  return [ref, printing || width === 0 ? onPaper : width];
}
