import { createContext } from "preact";
import { useContext, useRef, useState } from "preact/hooks";
import type { Entry } from "../../generated/view";
import type { TextSaver } from "./text-saver";

/** Where one feature's entries go. */
export interface EntryStore {
  /** Saves an entry and gives the value now kept. */
  save(entry: Entry): Promise<unknown>;
  /** The texts being edited, by widget and key. They outlast their boxes, so one not yet saved is never dropped. */
  texts: Map<string, TextSaver>;
}

/** Only Graft's own board provides it; elsewhere inputs are read-only. */
export const EnterContext = createContext<EntryStore | undefined>(undefined);

export interface Entering {
  enabled: boolean;
  /** Why the last entry was not saved. */
  refusal: string;
  /** The values entered here that the view may not show yet, by key. */
  ahead: ReadonlyMap<string, unknown>;
  enter(key: string, value: unknown): Promise<boolean>;
}

/** How long a saved value stands in for the view's, which is ample for the next view to arrive. */
const aheadMs = 10_000;

/**
 * Enters whole values, such as ticks and choices, and shows them at once.
 * `shown` gives the view's value for a key; once that agrees, the view is followed again.
 */
export function useEntering(widget: string, shown: (key: string) => unknown): Entering {
  const store = useContext(EnterContext);
  const [refusal, setRefusal] = useState("");
  const [, redraw] = useState({});
  const { current } = useRef({ made: new Map<string, { value: unknown; saved?: number }>(), last: Promise.resolve() });
  for (const [key, { value, saved }] of current.made) {
    if (saved && (value === (shown(key) ?? null) || Date.now() - saved > aheadMs)) current.made.delete(key);
  }

  const enter = async (key: string, value: unknown) => {
    const entry: { value: unknown; saved?: number } = { value };
    current.made.set(key, entry);
    redraw({});
    // One at a time, so that the last thing entered is the last thing saved.
    current.last = current.last.then(async () => {
      try {
        await store?.save({ widget, key, value });
        entry.saved = Date.now();
        setRefusal("");
      } catch (error) {
        if (current.made.get(key) === entry) current.made.delete(key);
        setRefusal((error as Error).message);
      }
      redraw({});
    });
    await current.last;
    return entry.saved !== undefined;
  };
  const ahead = new Map([...current.made].map(([key, { value }]) => [key, value]));
  return { enabled: store !== undefined, refusal, ahead, enter };
}
