import "../editing/popup.css";
import "./switcher.css";

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../i18n";
import { grouped } from "./groups";
import { matching } from "./match";

/** Opens the switcher. The apps' own shortcuts leave it free. */
export const SWITCHER_KEY = "g";

export interface Choice {
  title: string;
  description?: string;
  heading?: string;
  open(): void;
}

interface Props {
  /** Absent while they are being asked for. */
  choices?: Choice[];
  error?: string;
  onClose(): void;
}

/** Calls open when the switcher's key is pressed outside any input or dialog, until the function returned is called. */
export function onSwitcherKey(open: () => void, isBusy = () => false): () => void {
  const listen = (event: KeyboardEvent) => {
    // On a keyboard with another alphabet, the key is the one in the same place.
    const isKey = event.key === SWITCHER_KEY || (event.code === "KeyG" && /^[^\p{Script=Latin}]$/u.test(event.key));
    if (!isKey || event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.defaultPrevented) return;
    const [target] = event.composedPath();
    const typing = "input:not([type=checkbox], [type=radio]), textarea, select, dialog, [contenteditable]";
    if ((target instanceof Element && target.closest(typing)) || isBusy()) return;
    event.preventDefault();
    open();
  };
  addEventListener("keydown", listen);
  return () => removeEventListener("keydown", listen);
}

/** Finds a feature by typing. The arrow keys choose, Enter opens and Escape closes. */
export function Switcher({ choices, error, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [typed, setTyped] = useState("");
  const [at, setAt] = useState(0);
  const [entered, setEntered] = useState(false);
  const all = grouped(choices ?? []).flatMap(([group, members]) => members.map((choice) => ({ ...choice, group })));
  const found = matching(all, typed);
  const current = Math.min(at, found.length - 1);
  const choose = (choice: Choice | undefined) => {
    if (!choice) return;
    close();
    choice.open();
  };
  // Closing it before it is removed gives the focus back to where it was.
  const close = () => {
    dialog.current?.close();
    onClose();
  };

  useLayoutEffect(() => dialog.current?.showModal(), []);
  useLayoutEffect(() => {
    dialog.current?.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: "nearest" });
  }, [current, typed]);
  // A quick typist presses Enter before the list has come.
  useLayoutEffect(() => {
    if (!entered || !choices) return;
    setEntered(false);
    choose(found[current]);
  }, [entered, choices]);

  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) setAt((current + step + found.length) % Math.max(found.length, 1));
    else setEntered(true);
  };
  return (
    <dialog
      ref={dialog}
      class="graft-popup graft-switcher"
      aria-label={t("Find a feature")}
      onCancel={close}
      onPointerDown={(event) => event.target === dialog.current && close()}
    >
      <input
        type="text"
        class="graft-input"
        dir="auto"
        role="combobox"
        autoComplete="off"
        aria-label={t("Find a feature")}
        aria-controls="switcher-list"
        aria-expanded={found.length > 0}
        aria-activedescendant={found.length > 0 ? `switcher-${current}` : undefined}
        placeholder={t("Find a feature")}
        value={typed}
        onInput={(event) => {
          setTyped(event.currentTarget.value);
          setAt(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div id="switcher-list" role="listbox" aria-label={t("Features")} hidden={found.length === 0}>
        {found.map((choice, i) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the keys go to the input, which keeps the focus
          <div
            key={i}
            id={`switcher-${i}`}
            role="option"
            tabIndex={-1}
            aria-selected={i === current}
            onPointerMove={() => setAt(i)}
            onClick={() => choose(choice)}
          >
            <bdi>{choice.title}</bdi>
            <small>
              <bdi>{choice.group}</bdi>
            </small>
          </div>
        ))}
      </div>
      <p role="status">{found.length === 0 && (error ?? (choices ? t("No feature matches.") : t("Loading…")))}</p>
    </dialog>
  );
}
