import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { Entry } from "../../generated/view";

/** An entry that the view does not show yet. */
export interface Ahead {
  entry: Entry;
  saved: boolean;
  /** Why Graft would not take it. */
  refusal?: string;
  /** Graft did not answer, so it waits in the browser. */
  delayed?: boolean;
}

/** Where one feature's entries go. */
export interface EntryStore {
  /** Keeps an entry until it is saved. */
  enter(entry: Entry): void;
  /** Oldest first. */
  ahead(): Ahead[];
  /** Calls listener after each change, until the function returned is called. */
  subscribe(listener: () => void): () => void;
}

/** Only Graft's own board provides it; elsewhere inputs are read-only. */
export const EnterContext = createContext<EntryStore | undefined>(undefined);

export interface Entering {
  enabled: boolean;
  /** The values entered here that the view does not show yet, by key. */
  ahead: ReadonlyMap<string, unknown>;
  unsaved: Ahead[];
  /** With base, the value is a text that was edited from that one, and other tabs' edits are merged in. */
  enter(key: string, value: unknown, base?: string): void;
}

/** Enters values in a widget, and shows them at once. */
export function useEntering(widget: string): Entering {
  const store = useContext(EnterContext);
  const [, redraw] = useState({});
  useLayoutEffect(() => store?.subscribe(() => redraw({})), [store]);
  const entered = store?.ahead().filter(({ entry }) => entry.widget === widget) ?? [];
  return {
    enabled: store !== undefined,
    ahead: new Map(entered.map(({ entry }) => [entry.key, entry.value])),
    unsaved: entered.filter(({ saved }) => !saved),
    enter: (key, value, base) => store?.enter({ widget, key, value, base }),
  };
}
