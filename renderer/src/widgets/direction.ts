/** How far along an element the pointer is, from 0 at its leading edge to 1. */
export function shareAlong(element: Element, event: MouseEvent, rtl: boolean): number {
  const { left, right, width } = element.getBoundingClientRect();
  return (rtl ? right - event.clientX : event.clientX - left) / width;
}

/** An arrow key as -1, 0 or 1 along the line of text, and down the page. */
export function arrowOf({ key }: KeyboardEvent, rtl: boolean): { along: number; down: number } {
  const right = Number(key === "ArrowRight") - Number(key === "ArrowLeft");
  return { along: rtl ? -right : right, down: Number(key === "ArrowDown") - Number(key === "ArrowUp") };
}
