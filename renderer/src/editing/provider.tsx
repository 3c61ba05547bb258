import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Action, Mark, Row, Viewer, Widget } from "../generated/view";
import type { Backend } from "./backend";
import { editsFor, filterOf, type Rows } from "./draft";
import { type Desk, useWork } from "./use-work";

/** The rows that the viewer is acting on, and the control that they used. */
export interface Subject {
  widget: Widget;
  rows: Rows;
  /** The row's values, when there is one row. */
  row?: Row;
  anchor: HTMLElement;
}

/** What is open above the feature. It lives here, not in a row, so that a refresh cannot take typed text away. */
export type Opened = Subject & ({ menu: Action[] } | { form: Action });

export interface Session extends Desk {
  backend: Backend;
  viewer: Viewer;
  opened: Opened | undefined;
  open(what: Opened | undefined): void;
  /** Opens an action's form, or drafts the action at once if it asks nothing. */
  begin(subject: Subject, action: Action): void;
  selection(widget: Widget): Rows;
  select(widget: Widget, rows: Rows): void;
}

const Context = createContext<Session | undefined>(undefined);

/** Undefined where nothing can be edited, as in a report. */
export function useSession(): Session | undefined {
  return useContext(Context);
}

interface Props {
  backend: Backend;
  /** Where the browser keeps the draft: unique to the account, feature and page. */
  storageKey: string;
  viewer: Viewer;
  children: ComponentChildren;
}

const nothing: Mark[] = [];

export function EditingProvider({ backend, storageKey, viewer, children }: Props) {
  const desk = useWork(backend, storageKey);
  const [opened, open] = useState<Opened | undefined>(undefined);
  const [selections, setSelections] = useState<Record<string, { rows: Rows; filter: string }>>({});
  const filter = (widget: Widget) => storageKey + filterOf(viewer, widget.id);

  const session: Session = {
    ...desk,
    backend,
    viewer,
    opened,
    open,
    begin({ widget, rows, row, anchor }, action) {
      if (action.asks?.length) return open({ widget, rows, row, anchor, form: action });
      open(undefined);
      desk.stage(editsFor(widget, action, rows, {}, viewer));
    },
    // A selection holds only under the filter it was made with, so that it never includes rows out of sight.
    selection(widget) {
      const made = selections[widget.id];
      return made?.filter === filter(widget) ? made.rows : nothing;
    },
    select: (widget, rows) => setSelections((now) => ({ ...now, [widget.id]: { rows, filter: filter(widget) } })),
  };
  return <Context.Provider value={session}>{children}</Context.Provider>;
}
