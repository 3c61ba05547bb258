// Code generated from engine/view by renderer/pack. DO NOT EDIT.
import type * as blueprint from "./blueprint";

export type BoardBody = {
  face: Face;
  field: string;
  lane_field: Field;
  lanes: Array<Lane>;
  total_fields?: Array<Total>;
};

export type Lane = {
  key: string;
  value: unknown;
  label?: string;
  count: number;
  totals?: Row;
  rows: Array<number>;
  offset?: number;
  page_size?: number;
};

export type CardsBody = {
  cards: Array<number>;
  shows?: Array<string>;
  text?: string;
  style?: string;
  more?: Record<string, number>;
  hidden?: Array<number>;
};

export type ColumnsBody = {
  columns: Array<number>;
  lanes?: Array<number>;
  value: string;
  text?: string;
};

export type ChartBody = {
  horizontal?: boolean;
  stacked?: boolean;
  points: Array<Point>;
  lines: number;
  band: number;
  series: Array<Series>;
  series_field?: Field;
  ticks: Array<number>;
  format?: string;
};

export type Point = {
  value: unknown;
  label?: string;
  link?: string;
  at: number | null;
  total?: number;
};

export type Role = "figures" | "forecast" | "target";

export type Series = {
  key: string;
  off?: boolean;
  role: Role;
  field: Field;
  value?: unknown;
  label?: string;
  colour: number;
  tone?: Tone;
  cells: Array<Cell>;
};

export type Cell = {
  value: number | null;
  base?: number;
  key?: string;
  tone?: Tone;
};

export type PieBody = {
  slices: Array<Slice>;
  sum: number;
  rest: number;
  cut?: boolean;
};

export type Slice = {
  share: number;
  colour: number;
  off?: boolean;
  minor?: boolean;
};

export type ProgressBody = {
  names: number;
  value: string;
  max?: string;
  share: string;
};

export type Entry = {
  id?: string;
  widget: string;
  key: string;
  value: unknown;
  base?: string;
};

export type NotesBody = {
  placeholder?: string;
};

export type ChecklistBody = {
  own: number;
};

export type ChoiceBody = {
  question?: string;
  options: Array<string>;
};

export type FormBody = {
  inputs: Array<FormInput>;
};

export type FormInput = {
  type: string;
  options?: Array<string>;
};

export type Seen = {
  kept: Array<string>;
  hidden: Array<string>;
  most: number;
};

export type GraphBody = {
  face: Face;
  after: string;
  width: number;
  height: number;
  node_width: number;
  node_height: number;
  nodes: Array<GraphNode>;
  edges: Array<GraphEdge>;
  unlinked: number;
};

export type GraphNode = {
  x: number;
  y: number;
  row?: number;
  name?: string;
  link?: string;
  cyclic?: boolean;
};

export type GraphEdge = {
  from: number;
  to: number;
  path: string;
  cyclic?: boolean;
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

export type TextBody = {
  nodes: Array<Node>;
};

export type Face = {
  label: string;
  details: Array<string>;
};

export type Span = {
  start: string;
  end: string;
};

export type Window = {
  zoom: string;
  anchor: string;
  from: string;
  to: string;
  previous: string;
  next: string;
};

export type CalendarBody = {
  face: Face;
  span: Span;
  window: Window;
  unsent: Record<string, number>;
  lines: number;
  undated: number;
  nearest?: string;
};

export type TimelineBody = {
  face: Face;
  span: Span;
  window: Window;
  table: TableBody;
  unit: string;
  ticks: Array<string>;
  after?: string;
  links: Array<Link>;
};

export type Link = {
  from: number;
  to: number;
};

export type TableBody = {
  columns: number;
  sort?: string;
  lines: number;
  totals?: Row;
  total_fields?: Array<Total>;
  group_field?: Field;
  groups?: Array<Group>;
  children?: Children;
};

export type Total = {
  op: string;
  field: Field;
};

export type Group = {
  key: string;
  value: unknown;
  label?: string;
  count: number;
  shown: number;
  closed?: boolean;
  totals?: Row;
};

export type Children = {
  label: string;
  open?: boolean;
  fields: Array<Field>;
  of: Array<Brood>;
};

export type Brood = {
  rows: Array<Row>;
  marks: Array<Mark>;
  total: number;
};

export type PivotBody = {
  column_field: Field;
  columns: Array<PivotColumn>;
  totals: Row;
};

export type PivotColumn = {
  key: string;
  value: unknown;
  label?: string;
};

export type MetricsBody = {
  keys: number;
};

export type View = {
  title: string;
  description?: string;
  zone: string;
  locale: string;
  today: string;
  controls: Array<Control>;
  widgets: Array<Widget>;
  warnings: Array<string>;
  as_of: string | null;
  stale?: boolean;
  trouble?: string;
  gaps?: Array<Gap>;
  progress?: Progress;
  unreadable?: Array<Unreadable>;
  dropped?: Dropped;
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

export type Page = Record<string, number>;

export type Viewer = {
  controls?: Record<string, unknown>;
  widgets?: Record<string, WidgetState>;
  tab?: string;
};

export type WidgetState = {
  search?: string;
  search_locale?: string;
  sort?: string;
  offset?: number;
  offsets?: Record<string, number>;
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
  values?: Record<string, unknown>;
  viewer: Viewer;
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
  fields: Array<Field>;
  rows: Array<Row>;
  marks?: Array<Mark>;
  total: number;
  offset?: number;
  actions?: Array<Action>;
  page_size?: number;
  seen?: Seen;
  body?: unknown;
  drills?: boolean;
  drill?: Widget;
};

export type Row = Record<string, unknown>;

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
};

export type Edit = {
  action: string;
  param: string;
};

export type Mark = {
  key: string;
  name?: string;
  tone?: Tone;
  tones?: Record<string, Tone>;
  links?: Record<string, string>;
  labels?: Record<string, string>;
  rich?: Record<string, Array<Node>>;
  seen?: string;
  targets?: Record<string, number | string>;
  view_only?: boolean;
};

export type Action = {
  id: string;
  type: string;
  label: string;
  verbatim?: boolean;
  asks?: Array<Ask>;
  signature: string;
};

export type Ask = {
  param: string;
  label: string;
  kind: string;
  optional?: boolean;
  clearable?: boolean;
  listed?: boolean;
  multiline?: boolean;
};
