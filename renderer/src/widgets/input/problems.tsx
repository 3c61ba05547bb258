import { useContext, useEffect, useRef } from "preact/hooks";
import { AnsweringContext } from "../../answer/answering";
import type { InputProblem, Widget } from "../../generated/view";
import { say } from "../../i18n";

const FIRST_FAULTY = '[data-faulty] :is(input, select, textarea, button):not([tabindex="-1"])';

/**
 * Gives the problems of a widget's inputs that are to be shown: a missing answer is none until it has held up an attempt to go on.
 * The first faulty input within root then takes the focus, once turnTo has brought it into view.
 */
export function useProblems<Root extends HTMLElement>(widget: Widget, turnTo?: (problem: InputProblem) => void) {
  const attempt = useContext(AnsweringContext)?.attempt;
  const root = useRef<Root>(null);
  const insists = !!attempt?.widgets.includes(widget.id);
  const problems = widget.problems?.filter(({ missing }) => insists || !missing) ?? [];
  useEffect(() => {
    if (attempt?.first?.id !== widget.id || !problems[0]) return;
    turnTo?.(problems[0]);
    const timer = setTimeout(() => root.current?.querySelector<HTMLElement>(FIRST_FAULTY)?.focus());
    return () => clearTimeout(timer);
  }, [attempt]);
  return { root, problems, insists };
}

export function Problem({ id, problem }: { id?: string; problem: InputProblem | undefined }) {
  if (!problem) return null;
  return (
    <p id={id} class="graft-problem graft-input-problem" role="alert" dir="auto">
      {say(problem.sentence)}
    </p>
  );
}
