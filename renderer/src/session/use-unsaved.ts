import { useLayoutEffect, useRef } from "preact/hooks";
import type { Entries, View } from "../generated/view";
import type { EntryStore } from "../widgets/input/entering";

/** Notes and ticks matter at once only where they are checked. Elsewhere they should not cost a view for each key. */
function isReadAtOnce(type: string, { card, steps }: View): boolean {
  return type === "form" || type === "choice" || ((!!card || !!steps) && (type === "notes" || type === "checklist"));
}

/** Asks for a view with each entry as soon as it is made, so that figures and checks do not wait for it to be saved. */
export function useUnsaved(
  store: EntryStore,
  view: View | undefined,
  ask: (unsaved: Entries | undefined) => void,
): void {
  const asked = useRef("{}");
  /** Those seen so far, since an entry may hide the very widget that it was made in. */
  const questions = useRef(new Set<string>());
  const tell = useRef(() => {});
  tell.current = () => {
    const unsaved: Entries = {};
    for (const { id, type } of view?.widgets ?? []) if (view && isReadAtOnce(type, view)) questions.current.add(id);
    for (const { entry } of store.ahead()) {
      if (questions.current.has(entry.widget))
        unsaved[entry.widget] = { ...unsaved[entry.widget], [entry.key]: entry.value };
    }
    if (JSON.stringify(unsaved) === asked.current) return;
    asked.current = JSON.stringify(unsaved);
    ask(asked.current === "{}" ? undefined : unsaved);
  };
  useLayoutEffect(() => store.subscribe(() => tell.current()), [store]);
  useLayoutEffect(() => tell.current());
}
