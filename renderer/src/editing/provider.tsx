import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Action, Mark, Row, Viewer, Widget } from "../generated/view";
import type { Backend } from "./backend";
import { editsFor, filterOf } from "./draft";
import { type DraftChannel, useWhatIf, type WhatIf } from "./use-what-if";
import { useWork, type Workbench } from "./use-work";

/** The rows that the viewer is acting on, and the control that they used. */
export interface Subject {
  widget: Widget;
  rows: Mark[];
  /** The row's values, when there is one row. */
  row?: Row;
  anchor: HTMLElement;
  /** The revision that was shown when a menu or a form was opened for them. */
  revision?: number;
}

/** What is open above the feature. It lives here, not in a row, so that a refresh cannot take typed text away. */
export type Opened = Subject & ({ menu: Action[] } | { form: Action });

export interface Session extends Workbench {
  backend: Backend;
  viewer: Viewer;
  revision: number;
  widgets: Widget[];
  whatIf: WhatIf;
  opened: Opened | undefined;
  open(what: Opened | undefined): void;
  /** Opens an action's form, or drafts the action at once if it asks nothing. */
  begin(subject: Subject, action: Action): void;
  /** Rows are selected in one widget at a time. */
  selected: Pick<Subject, "widget" | "rows"> | undefined;
  select(widget: Widget, rows: Mark[]): void;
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
  widgets: Widget[];
  channel: DraftChannel;
  children: ComponentChildren;
}

export function EditingProvider({ backend, storageKey, viewer, widgets, channel, children }: Props) {
  const revision = backend.revision();
  const work = useWork(backend, storageKey, revision, widgets);
  const whatIf = useWhatIf(channel, work, revision);
  const [opened, setOpened] = useState<Opened | undefined>(undefined);
  const open = (what: Opened | undefined) => setOpened(what && { revision, ...what });
  const [selection, setSelection] = useState<{ widget: Widget; rows: Mark[]; scope: string } | undefined>(undefined);
  // A selection ends with its filter and its revision, so that it never holds rows or actions that are out of view.
  const scopeOf = (widget: Widget) => `${revision} ${filterOf(viewer, widget.id)}`;
  if (selection && selection.scope !== scopeOf(selection.widget)) setSelection(undefined);
  const select = (widget: Widget, rows: Mark[]) =>
    setSelection(rows.length > 0 ? { widget, rows, scope: scopeOf(widget) } : undefined);

  const session: Session = {
    ...work,
    backend,
    viewer,
    revision,
    widgets,
    whatIf,
    opened,
    open,
    begin({ widget, rows, row, anchor, revision: seen = revision }, action) {
      if (action.asks?.length) return open({ widget, rows, row, anchor, revision: seen, form: action });
      open(undefined);
      work.stage(editsFor(widget, action, rows, {}, { viewer, revision: seen }));
      if (rows === selection?.rows) select(widget, []);
    },
    selected: selection,
    select,
  };
  return <Context.Provider value={session}>{children}</Context.Provider>;
}
