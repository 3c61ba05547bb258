import { useEffect, useRef } from "preact/hooks";

/**
 * Brings the rows behind a figure into view when the viewer opens them, closes them on Escape,
 * and then hands the focus back to the figure. With no onClose it does nothing.
 */
export function useDrillFocus(onClose: (() => void) | undefined) {
  const ref = useRef<HTMLElement>(null);
  const figure = () => ref.current?.previousElementSibling?.querySelector<HTMLElement>('[aria-expanded="true"]');
  const opener = useRef<Element | null>(null);
  useEffect(() => {
    // Rows that are open only because that was remembered must not move the page.
    opener.current = ref.current?.previousElementSibling?.querySelector(":focus") ?? null;
    if (opener.current) ref.current?.scrollIntoView({ block: "nearest" });
  }, []);
  const close = () => {
    (figure() ?? (opener.current as HTMLElement | null))?.focus();
    onClose?.();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const inField = event.target instanceof Element && event.target.closest("input, dialog, [popover]");
    if (event.key === "Escape" && !inField) close();
  };
  return { close, panel: onClose ? { ref, onKeyDown, "data-drill": true } : {} };
}
