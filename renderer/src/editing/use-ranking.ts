import type { Mark, Widget } from "../generated/view";
import { editsFor } from "./draft";
import { useSession } from "./provider";
import { useDropped } from "./use-editing";

/** What a list needs to let its rows be dragged into another of the app's own orders. */
export interface Ranking {
  /** Some neighbouring rows of one rank, as they were last dropped if the view does not show that yet. */
  inOrder<T extends { mark: Mark }>(lines: T[]): T[];
  /** Drafts the move of one of those rows. keys is their new order. */
  move(marks: Mark[], keys: string[], moved: string): void;
}

/** Undefined where no row can be dragged. */
export function useRanking(widget: Widget): Ranking | undefined {
  const session = useSession();
  const [places, setPlace] = useDropped<string[]>();
  const action = widget.actions?.find(({ drag }) => drag);
  const drag = action?.drag;
  if (!session || !action || !drag) return undefined;
  const idOfRun = (keys: string[]) => keys.toSorted().join("\n");
  return {
    inOrder(lines) {
      const keys = places.get(idOfRun(lines.map(({ mark }) => mark.key)));
      return keys ? lines.toSorted((a, b) => keys.indexOf(a.mark.key) - keys.indexOf(b.mark.key)) : lines;
    },
    move(marks, keys, moved) {
      const markOf = (key: string | undefined) => marks.find((mark) => mark.key === key);
      // Several steps of one row, as the keyboard makes them, are one edit, and none if they lead back.
      const last = session.draft.at(-1);
      const continued = last?.drag && last.widget === widget.id && last.row.key === moved ? last : undefined;
      const from = continued?.drag?.from ?? marks.map(({ key }) => key);
      if (continued) session.discard([continued]);
      setPlace(idOfRun(keys), keys);
      if (from.join("\n") === keys.join("\n")) return;

      // It stands next to the last row that it has passed, so it passes no hidden row needlessly.
      const to = keys.indexOf(moved);
      const upward = to === 0 || (to < keys.length - 1 && to < from.indexOf(moved));
      const [mark, neighbour] = [markOf(moved), markOf(keys[upward ? to + 1 : to - 1])];
      if (!mark || !neighbour) return;
      const values = {
        [upward ? drag.before : drag.after]: { id: neighbour.targets?.[action.id], name: neighbour.name },
      };
      const edits = editsFor(widget, action, [mark], values, session);
      session.stage(edits.map((edit) => ({ ...edit, drag: { at: Date.now(), from } })));
    },
  };
}
