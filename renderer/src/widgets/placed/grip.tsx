import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useFormat } from "../../format";
import type { Mark } from "../../generated/view";
import { t } from "../../i18n";
import { Icon } from "../../parts";
import { arrowOf } from "../direction";

/** An arrow key, as arrowOf gives it. */
export interface Step {
  along: number;
  down: number;
  shift: boolean;
}

interface Props {
  mark: Mark;
  name: string;
  hint: string;
  onStep(step: Step): void;
}

/** The keyboard's way to drag. */
export function Grip({ mark, name, hint, onStep }: Props) {
  const { rtl } = useFormat();
  const onKeyDown = (event: KeyboardEvent) => {
    const { along, down } = arrowOf(event, rtl);
    if ((!along && !down) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    onStep({ along, down, shift: event.shiftKey });
  };
  return (
    <button
      type="button"
      class="graft-tool graft-grip"
      data-grip={mark.key}
      aria-label={t("Move {name}", { name })}
      title={hint}
      onKeyDown={onKeyDown}
    >
      <Icon name="grip" />
    </button>
  );
}

/** Gives what to say of the last move, and a way to note one. The moved row is drawn anew, so its grip is focused again. */
export function useMoves(root: RefObject<HTMLElement | null>): [string, (text: string, refocus?: Mark) => void] {
  const [said, say] = useState("");
  const wanted = useRef<Mark>(undefined);
  useLayoutEffect(() => {
    if (wanted.current)
      root.current?.querySelector<HTMLElement>(`[data-grip="${CSS.escape(wanted.current.key)}"]`)?.focus();
    wanted.current = undefined;
  });
  const note = (text: string, refocus?: Mark) => {
    wanted.current = refocus;
    say(text);
  };
  return [said, note];
}
