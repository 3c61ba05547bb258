import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Action, Row, Viewer, Widget } from "../generated/view";
import type { Backend } from "./backend";
import { editsFor, filterOf, type Rows } from "./draft";
import { useWork, type Workbench } from "./use-work";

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

export interface Session extends Workbench {
  backend: Backend;
  viewer: Viewer;
  opened: Opened | undefined;
  open(what: Opened | undefined): void;
  /** Opens an action's form, or drafts the action at once if it asks nothing. */
  begin(subject: Subject, action: Action): void;
  /** Rows are selected in one widget at a time. */
  selected: Pick<Subject, "widget" | "rows"> | undefined;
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

export function EditingProvider({ backend, storageKey, viewer, children }: Props) {
  const work = useWork(backend, storageKey);
  const [opened, open] = useState<Opened | undefined>(undefined);
  const [selection, setSelection] = useState<{ widget: Widget; rows: Rows; filter: string } | undefined>(undefined);
  // A selection ends with the filter it was made under, so that it never holds rows that are out of sight.
  if (selection && selection.filter !== filterOf(viewer, selection.widget.id)) setSelection(undefined);
  const select = (widget: Widget, rows: Rows) =>
    setSelection(rows.length > 0 ? { widget, rows, filter: filterOf(viewer, widget.id) } : undefined);

  const session: Session = {
    ...work,
    backend,
    viewer,
    opened,
    open,
    begin({ widget, rows, row, anchor }, action) {
      if (action.asks?.length) return open({ widget, rows, row, anchor, form: action });
      open(undefined);
      work.stage(editsFor(widget, action, rows, {}, viewer));
      if (rows === selection?.rows) select(widget, []);
    },
    selected: selection,
    select,
  };
  return <Context.Provider value={session}>{children}</Context.Provider>;
}
