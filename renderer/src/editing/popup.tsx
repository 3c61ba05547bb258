import "./popup.css";

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  anchor: HTMLElement;
  label: string;
  /** Keeps a stray click outside from throwing typed text away. */
  holding?: boolean;
  /** If false, what it holds must keep the focus and handle Escape. */
  modal?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

const gap = 6;

/** A small dialog beside the control that opened it. The browser traps focus in a modal one, and closes it on Escape. */
export function Popup({ anchor, label, holding, modal = true, onClose, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    if (!dialog) return;
    const around = anchor.closest<HTMLElement>("[tabindex]");
    let beside = anchor.getBoundingClientRect();
    const follow = () => {
      if (anchor.isConnected) beside = anchor.getBoundingClientRect();
      place(dialog, beside);
    };
    if (modal) dialog.showModal();
    else dialog.showPopover();
    follow();
    if (!modal) dialog.querySelector("button")?.focus({ preventScroll: true });
    const resized = new ResizeObserver(follow);
    resized.observe(dialog);
    resized.observe(document.documentElement);
    return () => {
      resized.disconnect();
      dialog.close();
      // Only after this drawing is it known whether the anchor is still there.
      queueMicrotask(() => (anchor.isConnected ? anchor : around)?.focus({ preventScroll: true }));
    };
  }, [anchor]);

  return (
    <dialog
      ref={ref}
      class="graft-popup"
      popover={modal ? undefined : "manual"}
      aria-label={label}
      onCancel={onClose}
      onPointerDown={(event) => event.target === ref.current && !holding && onClose()}
    >
      <div class="graft-popup-body">{children}</div>
    </dialog>
  );
}

function place(dialog: HTMLDialogElement, anchor: DOMRect): void {
  const { offsetWidth: width, offsetHeight: height } = dialog;
  const left = getComputedStyle(dialog).direction === "rtl" ? anchor.left : anchor.right - width;
  const fitsBelow = anchor.bottom + height + 2 * gap <= innerHeight;
  const top = fitsBelow ? anchor.bottom + gap : anchor.top - height - gap;
  dialog.style.left = `${Math.max(gap, Math.min(left, document.documentElement.clientWidth - width - gap))}px`;
  dialog.style.top = `${Math.max(gap, Math.min(top, innerHeight - height - gap))}px`;
}
