import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Follows an element's width in pixels. The element must be drawn from the start. */
export function useWidth(): [RefObject<HTMLDivElement | null>, number] {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    setWidth(element.clientWidth);
    return () => observer.disconnect();
  }, []);
  return [ref, width];
}

/** How far along an element the pointer is, from 0 at its leading edge to 1. */
export function shareAlong(element: Element, event: MouseEvent, rtl: boolean): number {
  const { left, right, width } = element.getBoundingClientRect();
  return (rtl ? right - event.clientX : event.clientX - left) / width;
}
