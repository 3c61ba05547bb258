import { FrameStorage } from "../framed/storage";

/** Replaces the browser's storage, which a sandbox either lacks or shares with other conversations. */
export function replaceStorage(saved: Record<string, string>, save: (stored: Record<string, string>) => void): void {
  Object.defineProperty(window, "localStorage", { value: new FrameStorage(saved, () => save(saved)) });
  Object.defineProperty(window, "sessionStorage", { value: new FrameStorage({}, () => {}) });
}

/** A sandbox that allows no forms never tells of a submit. Enter in a field arrives here too, as a click on the form's button. */
export function submitFormsByScript(): void {
  addEventListener("click", (event) => {
    const submitter = (event.target as Element).closest("button");
    const form = submitter?.type === "submit" && submitter.form;
    if (!form || event.defaultPrevented) return;
    event.preventDefault();
    if (!form.noValidate && !form.reportValidity()) return;
    form.dispatchEvent(new SubmitEvent("submit", { bubbles: true, cancelable: true, submitter }));
  });
}

/** Gives a function that waits until the frame is on the screen. A long chat then polls only for what is being looked at. */
export function watchVisibility(): () => Promise<void> {
  let reveal: (() => void) | undefined;
  let visible = Promise.resolve();
  const observer = new IntersectionObserver((entries) => {
    if (entries.at(-1)?.isIntersecting) {
      reveal?.();
      reveal = undefined;
    } else if (!reveal) {
      visible = new Promise((resolve) => {
        reveal = resolve;
      });
    }
  });
  observer.observe(document.documentElement);
  return () => visible;
}
