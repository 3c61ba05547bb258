// Code generated from review by renderer/pack. DO NOT EDIT.
import type * as blueprint from "./blueprint";

export type DiffKind = "same" | "removed" | "added" | "skipped";

export type DiffLine = {
  kind: DiffKind;
  parts?: Array<DiffPart>;
  count?: number;
};

export type DiffPart = {
  text: string;
  changed?: boolean;
};

export type Listing = {
  reviews: Array<Listed>;
  total: number;
};

export type Listed = Summary & {
  preview: Array<Item>;
};

export type Review = Summary & {
  digest: string;
  items: Array<Item>;
  next: Array<Decision>;
  awaits?: string;
};

export type Summary = Heading & {
  state: State;
  total: number;
  counts: globalThis.Record<string, number>;
  dropped?: number;
  unticked?: Array<number>;
  note?: string;
  altered_to?: string;
  confirmed?: string;
  starts?: string;
};

export type Heading = {
  id: string;
  account: string;
  proposer: Proposer;
  reason?: string;
  zone: string;
  created: string;
  expires: string;
  undoes?: string;
  renews?: string;
  alters?: string;
  setting?: Setting;
  omitted?: Array<Omission>;
  caveats?: Array<Message>;
};

export type Setting = {
  feature: string;
  page?: globalThis.Record<string, number>;
  controls?: globalThis.Record<string, unknown>;
};

export type Proposer = {
  kind: ProposerKind;
  feature?: string;
  watch?: string;
  revision?: number;
  title?: string;
  own_board?: boolean;
};

export type ProposerKind = "page" | "agent" | "owner" | "rule";

export type Omission = {
  index: number;
  path: string;
  action: string;
  record: number | string;
  title?: string;
  reason: Message;
  unchanged?: boolean;
};

export type Item = blueprint.Change & Description & Receipt & {
  index: number;
  unsettled?: Array<string>;
  state: State;
  sequel?: Sequel;
  can_undo?: boolean;
  can_renew?: boolean;
  can_alter?: boolean;
};

export type Sequel = {
  review: string;
  state: State;
  undo?: boolean;
};

export type Description = {
  label: string;
  subject: Subject;
  edits: Array<Edit>;
  effects?: Array<Message>;
  undoable: boolean;
  undo_note?: Message;
};

export type Receipt = {
  outcome?: Message;
  settled?: string;
  others?: Array<Edit>;
  made?: Subject;
  changed?: Array<Edit>;
  dropped?: boolean;
  checked?: Finding;
};

export type Finding = {
  at: string;
  found: Message;
};

export type Subject = {
  id: number | string;
  title: string;
  within?: string;
  url?: string;
};

export type Edit = {
  field: string;
  label: string;
  key?: string;
  before: Value;
  after: Value;
  diff?: Array<DiffLine>;
};

export type ValueKind = "none" | "text" | "word" | "number" | "time" | "date" | "ref";

export type Value = {
  kind: ValueKind;
  text: string;
  raw?: unknown;
};

export type Message = blueprint.Message;

export type State = "pending" | "queued" | "applying" | "applied" | "failed" | "needs_check" | "dismissed" | "rejected" | "expired" | "stale" | "renewed" | "undone" | "partly_undone" | "partial";

export type Decision = "reject" | "confirm" | "stop" | "undo" | "renew" | "dismiss" | "check";
