// Code generated from engine/view by renderer/pack. DO NOT EDIT.
import type * as blueprint from "./blueprint";

export type Card = {
  widget: string;
  buttons: Array<string>;
  proposes?: boolean;
  outdated?: boolean;
  entries: Entries;
  fingerprint: string;
  receipt?: Receipt;
  changed?: boolean;
};

export type InputProblem = {
  entry?: string;
  label: string;
  sentence: blueprint.Message;
  missing?: boolean;
};

export type Delivery = "unsent" | "sending" | "sent";

export type Receipt = {
  id: string;
  at: string;
  lines: Array<ReceiptLine>;
  seconds_left?: number;
  delivery: Delivery;
  outdated?: boolean;
  review?: string;
  proposing?: boolean;
  trouble?: blueprint.Message;
};

export type ReceiptLine = {
  label?: string;
  text: string;
};

export type Answer = {
  feature_id: string;
  revision: number;
  answered_at: string;
  outdated?: boolean;
  answers: globalThis.Record<string, unknown>;
  controls?: globalThis.Record<string, unknown>;
  results?: Array<Row>;
  review_id?: string;
  no_review?: string;
  untrusted?: string;
};

export type Draft = {
  changes: number;
  loading?: boolean;
  left_out?: Array<LeftOut>;
  unforeseen?: Array<blueprint.Message>;
};

export type LeftOut = {
  record: number | string;
  title?: string;
  reason: blueprint.Message;
};

export type Difference = {
  total: number;
  totals?: Row;
  groups?: globalThis.Record<string, GroupDifference>;
  gone?: Array<GoneRow>;
  figures?: Array<Figure>;
  ticks?: Array<number>;
};

export type GroupDifference = {
  count: number;
  totals?: Row;
};

export type GoneRow = {
  row: Row;
  mark: Mark;
  before: number;
  group?: string;
  on?: Array<number>;
};

export type Figure = {
  series: number;
  point: number;
  value: number;
};

export type Effect = {
  feature: string;
  title: string;
  parts: Array<EffectPart>;
  notes: Array<string>;
};

export type EffectPart = {
  title: string;
  lines: Array<EffectLine>;
  more?: number;
};

export type EffectLine = {
  what: string;
  before?: string;
  after: string;
};

export type NodeKind = "text" | "value" | "paragraph" | "heading" | "quote" | "bullets" | "numbers" | "item" | "code_block" | "rule" | "break" | "emphasis" | "strong" | "strike" | "code" | "link" | "table" | "row" | "head_cell" | "cell";

export type Node = {
  kind: NodeKind;
  text?: string;
  href?: string;
  level?: number;
  row?: number;
  field?: number;
  children?: Array<Node>;
};

export type Table = {
};

export type TableRow = {
  id: string;
  cells: globalThis.Record<string, Cell>;
  removed?: number;
  by_others?: boolean;
};

export type Cell = {
  value?: unknown;
  record?: Record;
  version?: number;
  tab?: string;
};

export type Record = {
  entity: string;
  id: number | string;
  name: string;
  handle?: string;
  within?: string;
  chosen: number;
};

export type TableEdit = {
  since: number;
  tab?: string;
  locale?: string;
  page?: Page;
  row?: string;
  cells?: globalThis.Record<string, string>;
  paste?: string;
  column?: string;
  below?: Array<string>;
  more?: boolean;
  remove?: boolean;
  restore?: boolean;
  remove_hidden?: boolean;
};

export type CellFault = {
  line?: number;
  column: string;
  sentence: blueprint.Message;
  conflict?: boolean;
};

export type Audience = "pages" | "board" | "beside_board";

export type View = {
  title: string;
  description?: string;
  shared_by?: string;
  zone: string;
  locale: string;
  today: string;
  controls: Array<Control>;
  widgets: Array<Widget>;
  warnings: Array<string>;
  steps?: boolean;
  card?: Card;
  draft?: Draft;
  as_of: string | null;
  stale?: boolean;
  trouble?: string;
  gaps?: Array<Gap>;
  progress?: Progress;
  unreadable?: Array<Unreadable>;
  dropped?: Dropped;
  little_history?: blueprint.Message;
};

export type Gap = {
  name: string;
  reason: string;
};

export type Dropped = {
  undated?: number;
  backwards?: number;
};

export type Unreadable = {
  field: string;
  kind: string;
  count: number;
  examples: Array<string>;
};

export type Progress = {
  done: number;
  total: number;
  seconds_left: number;
};

export type Control = {
  id: string;
  type: string;
  label: string;
  value: unknown;
  options?: Array<Option>;
  min?: number;
  max?: number;
  step?: number;
  kind?: string;
  unit?: string;
  more?: number;
  loading?: boolean;
  problem?: string;
  sentence?: blueprint.Message;
};

export type Option = {
  value: unknown;
  label: string;
};

export type Page = globalThis.Record<string, number>;

export type Viewer = {
  controls?: globalThis.Record<string, unknown>;
  widgets?: globalThis.Record<string, WidgetState>;
  tab?: string;
};

export type WidgetState = {
  search?: string;
  search_locale?: string;
  sort?: string;
  offset?: number;
  offsets?: globalThis.Record<string, number>;
  toggled?: Array<string>;
  drill?: string;
  anchor?: string;
  zoom?: string;
};

export type Intent = {
  widget: string;
  action: string;
  keys?: Array<string>;
  all?: boolean;
  values?: globalThis.Record<string, unknown>;
  viewer: Viewer;
};

export type Entries = globalThis.Record<string, globalThis.Record<string, unknown>>;

export type Entry = {
  id?: string;
  widget: string;
  key: string;
  value: unknown;
  base?: string;
  edit?: TableEdit;
  for_pages?: boolean;
};

export type Seen = {
  kept: Array<string>;
  hidden: Array<string>;
  most: number;
};

export type State = "ready" | "loading" | "error";

export type Tone = "danger" | "warning" | "success" | "info" | "accent" | "muted";

export type Widget = {
  id: string;
  type: string;
  title?: string;
  tab?: string;
  width?: string;
  state: State;
  message?: string;
  sentence?: blueprint.Message;
  supplied?: string;
  audience?: Audience;
  unknown?: Array<blueprint.Message>;
  fields: Array<Field>;
  rows: Array<Row>;
  marks?: Array<Mark>;
  total: number;
  offset?: number;
  actions?: Array<Action>;
  page_size?: number;
  problems?: Array<InputProblem>;
  seen?: Seen;
  difference?: Difference;
  body?: unknown;
  drills?: boolean;
  drill?: Widget;
};

export type Row = globalThis.Record<string, unknown>;

export type Ref = {
  id: unknown;
  name: string;
};

export type Field = {
  name: string;
  label: string;
  kind: string;
  unit?: string;
  format?: string;
  edit?: Edit;
  verbatim?: boolean;
  captioned?: boolean;
  may_be_unknown?: boolean;
};

export type Edit = {
  action: string;
  param: string;
};

export type Mark = {
  key: string;
  name?: string;
  tone?: Tone;
  tones?: globalThis.Record<string, Tone>;
  links?: globalThis.Record<string, string>;
  labels?: globalThis.Record<string, string>;
  rich?: globalThis.Record<string, Array<Node>>;
  seen?: string;
  targets?: globalThis.Record<string, number | string>;
  rank?: string;
  view_only?: boolean;
  was?: Row;
  added?: boolean;
};

export type Action = {
  id: string;
  type: string;
  label: string;
  verbatim?: boolean;
  asks?: Array<Ask>;
  signature: string;
  drag?: Drag;
};

export type Drag = {
  before: string;
  after: string;
};

export type Ask = {
  param: string;
  label: string;
  kind: string;
  optional?: boolean;
  clearable?: boolean;
  listed?: boolean;
  multiline?: boolean;
  suggests?: boolean;
  rewrites?: boolean;
  step?: string;
};
