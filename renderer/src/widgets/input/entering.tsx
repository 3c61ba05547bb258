import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { Audience, CellFault, Entry } from "../../generated/view";
import { t } from "../../i18n";

/** An entry that the view does not show yet. */
export interface Ahead {
  entry: Entry;
  saved: boolean;
  /** Why Graft would not take it. */
  refusal?: string;
  faults?: CellFault[];
  /** Graft did not answer, so it waits in the browser. */
  delayed?: boolean;
}

/** Where one feature's entries go. */
export interface EntryStore {
  /** Keeps an entry until it is saved. */
  enter(entry: Entry): void;
  /** Oldest first. */
  ahead(): Ahead[];
  discard(refused: Entry): void;
  /** Says that a widget shows its own refusals, until the function returned is called. */
  showsRefusals(widget: string): () => void;
  /** Calls listener after each change, until the function returned is called. */
  subscribe(listener: () => void): () => void;
}

/** Without it, inputs are read-only. */
export const EnterContext = createContext<EntryStore | undefined>(undefined);

export interface Entering {
  enabled: boolean;
  /** The values entered here that the view does not show yet, by key. */
  ahead: ReadonlyMap<string, unknown>;
  unsaved: Ahead[];
  /** With base, the value is a text that was edited from that one, and other tabs' edits are merged in. */
  enter(key: string, value: unknown, base?: string): void;
}

/** The entries of a widget that its view does not show yet. The caller is redrawn as they change. */
export function useAhead(widget: string): Ahead[] {
  const store = useContext(EnterContext);
  const [, redraw] = useState({});
  useLayoutEffect(() => store?.subscribe(() => redraw({})), [store]);
  return store?.ahead().filter(({ entry }) => entry.widget === widget) ?? [];
}

/** What a person typed or pasted to make an entry. */
export function typedIn({ key, value, edit }: Entry): string {
  if (edit) return edit.paste ?? Object.values(edit.cells ?? {}).join(" · ");
  // A tick's key is its kind, a colon and its item.
  return /^\w+:(.*)/s.exec(key)?.[1] ?? String(value ?? "");
}

/** Enters values in a widget, and shows them at once. */
export function useEntering(widget: string, audience?: Audience): Entering {
  const store = useContext(EnterContext);
  const entered = useAhead(widget);
  return {
    enabled: store !== undefined,
    ahead: new Map(entered.map(({ entry }) => [entry.key, entry.value])),
    unsaved: entered.filter(({ saved }) => !saved),
    enter: (key, value, base) =>
      store?.enter({ widget, key, value, base, for_pages: audience === "pages" || undefined }),
  };
}

/** Says why a widget's entries are not saved. One that is merely on its way needs no word. */
export function NotSaved({ unsaved }: { unsaved: Ahead[] }) {
  const reason = unsaved.find(({ refusal }) => refusal)?.refusal;
  if (!reason && !unsaved.some(({ delayed }) => delayed)) return null;
  return (
    <p class="graft-alert graft-not-saved" data-tone={reason ? "danger" : "warning"} role="alert">
      {reason
        ? t("Not saved: {reason}", { reason })
        : t("Not saved yet. It is kept here, and will be saved when Graft answers again.")}
    </p>
  );
}

/** What names and describes a single box. */
export interface Box {
  id?: string;
  "aria-label": string;
  "aria-describedby"?: string;
  "aria-invalid"?: boolean;
  "aria-required"?: boolean;
}

interface Props {
  entering: Entering;
  entry: string;
  /** The text as the view has it. */
  kept: string;
  box: Box;
  placeholder?: string;
  /** Absent for a single line. */
  rows?: number;
}

/** A text box that saves itself as the owner types. */
export function KeptText({ entering, entry, kept, box, placeholder, rows }: Props) {
  const { enabled, ahead, unsaved, enter } = entering;
  const text = String(ahead.get(entry) ?? kept);
  const common = {
    ...box,
    dir: "auto",
    placeholder,
    readOnly: !enabled,
    value: text,
    onInput: (event: { currentTarget: { value: string } }) => enter(entry, event.currentTarget.value, text),
  } as const;
  return (
    <div class="graft-kept-text" data-saved={!unsaved.some((other) => other.entry.key === entry)}>
      {rows ? (
        <textarea class="graft-input" {...common} rows={rows} />
      ) : (
        <input {...common} type="text" class="graft-input" />
      )}
    </div>
  );
}
