import type { Op, Reply, Request } from "../generated/owner";

/** What most systems take for a double click. The browser's own count covers those that are set slower. */
const doubleClickMs = 500;
const doubleClickPixels = 4;

/** Where a control is meant to be pressed again and again, as a pager is. */
const repeatable = "[data-repeatable], input, select, textarea, [role=checkbox]";

let last: { control: Element; x: number; y: number; at: number } | undefined;

/**
 * Stands at the root of a pane, and stops the second click of a double click. By then the first may have moved
 * another row's button under the pointer, or turned the button into its opposite.
 */
export function stopSecondClick(event: MouseEvent): void {
  const control = controlOf(event);
  if (!control) return;
  const { clientX: x, clientY: y, timeStamp: at, detail: clicks } = event;
  const first = last;
  const same = control === first?.control;
  const soon = first && at - first.at < doubleClickMs;
  // A key press has no place, and counts no clicks.
  const near = first && clicks > 0 && Math.hypot(x - first.x, y - first.y) <= doubleClickPixels;
  const second = clicks > 1 || (soon && (same || near));
  const stopped = second && first && !(same && control.closest(repeatable));
  last = { control: stopped ? first.control : control, x, y, at };
  if (!stopped) return;
  event.preventDefault();
  event.stopPropagation();
}

/** A label stands for its input, to which the browser passes its click on. */
function controlOf({ target }: MouseEvent): Element | undefined {
  const control = (target as Element).closest("a, button, input, label, select, summary, textarea");
  return (control instanceof HTMLLabelElement ? control.control : control) ?? undefined;
}

/** The requests that add something each time they are sent. */
const adding: Op[] = ["import", "add_template", "restore", "rename", "add_channel", "grant_source"];

/** Lets a request that adds something share the reply of its twin, while Graft is slow to answer that. */
export function sendingOnce(send: (request: Request) => Promise<Reply>): (request: Request) => Promise<Reply> {
  const open = new Map<string, Promise<Reply>>();
  return (request) => {
    if (!adding.includes(request.op)) return send(request);
    const key = JSON.stringify(request);
    const reply = open.get(key) ?? send(request).finally(() => open.delete(key));
    open.set(key, reply);
    return reply;
  };
}
