/** A press that moves less than this is a click. */
const SLACK_PX = 4;

interface Drag {
  move(event: PointerEvent): void;
  /** Called once after any move: dropped is false when Escape or the browser cut the drag short. */
  end(dropped: boolean): void;
}

/** Follows the pointer from a press. It listens on the window, because what is dragged may be drawn anew on the way. */
export function follow(press: PointerEvent, drag: Drag): void {
  const onControl = (press.target as Element).closest("button:not([data-grip]), input, textarea, select");
  if (press.button !== 0 || onControl) return;
  press.stopPropagation();
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let [moved, over] = [false, false];
  const end = (dropped: boolean) => {
    if (moved && !over) drag.end(dropped);
    over = true;
  };
  const release = (event: PointerEvent) => {
    end(event.type === "pointerup");
    // The click that ends a drag comes before this.
    setTimeout(() => listening.abort());
  };
  const move = (event: PointerEvent) => {
    if (over) return;
    moved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > SLACK_PX;
    if (moved) drag.move(event);
  };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", release, options);
  addEventListener("pointercancel", release, options);
  addEventListener("keydown", (event) => event.key === "Escape" && end(false), options);
  addEventListener("click", (event) => moved && event.preventDefault(), options);
  addEventListener("dragstart", (event) => event.preventDefault(), options);
}
