// Code generated from connectors by renderer/pack. DO NOT EDIT.
import type * as blueprint from "./blueprint";

export type ProjectBoard = {
  project: number;
  name: string;
  columns: Array<BoardColumn>;
  chosen?: boolean;
  trouble?: string;
};

export type BoardColumn = {
  name: string;
  done: boolean;
};

export type HistoryStatus = HistoryCounts & {
  recording: boolean;
  off_since?: string;
  bytes: number;
  projects: Array<ProjectHistory>;
  hidden_projects: number;
};

export type HistoryCounts = {
  tasks: number;
  events: number;
  inexact_events: number;
  time_entries: number;
  oldest_event?: string;
  recorded_since?: string;
  last_read?: string;
};

export type ProjectHistory = HistoryCounts & {
  id: number | string;
  name: string;
};

export type ImportOptions = {
  zone?: string;
  date_order?: string;
};

export type ImportReport = {
  projects: Array<string>;
  changed: boolean;
  taken: Array<ImportCount>;
  left_out: Array<ImportCount>;
  notes: Array<blueprint.Message>;
};

export type ImportCount = {
  what: blueprint.Message;
  count: number;
};

export type Slots = {
  session: Session;
  user: Lookup;
  page: globalThis.Record<string, Lookup>;
  places: Array<Slot>;
  board?: Board;
  theme: globalThis.Record<string, string>;
  chrome: string;
  dialog?: string;
  flyout?: string;
  unrelated?: string;
  style: string;
};

export type Session = {
  login: string;
  status: string;
  status_headers: globalThis.Record<string, string>;
  page: string;
};

export type Lookup = {
  selector: string;
  attribute: string;
  pattern: string;
  is_handle?: boolean;
};

export type Position = "beforebegin" | "afterbegin" | "afterend";

export type Slot = {
  place: string;
  keys?: Array<string>;
  anchor: string;
  position: Position;
  address?: string;
  menu?: Menu;
};

export type Menu = {
  list: string;
  active: string;
  marks_link?: boolean;
  everywhere?: boolean;
  most?: number;
  icon?: string;
  grouped?: boolean;
};

export type Board = {
  place: string;
  key: string;
  card: Lookup;
  badges?: string;
  compact?: string;
  header?: string;
  header_id: string;
  figures: string;
  lane: Lookup;
  dragged?: string;
  placeholder?: string;
};
