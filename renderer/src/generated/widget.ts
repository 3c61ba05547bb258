// Code generated from engine/widget by renderer/pack. DO NOT EDIT.
import type * as blueprint from "./blueprint";
import type * as view from "./view";

export type ArchiveBody = {
  files: number;
  bytes: number;
  refusal?: blueprint.Message;
};

export type BoardBody = {
  face: Face;
  field: string;
  lane_field: view.Field;
  lanes: Array<Lane>;
  total_fields?: Array<Total>;
};

export type Lane = {
  key: string;
  value: unknown;
  label?: string;
  count: number;
  totals?: view.Row;
  rows: Array<number>;
  offset?: number;
  page_size?: number;
};

export type CalendarBody = {
  face: Face;
  span: Span;
  window: Window;
  unsent: globalThis.Record<string, number>;
  lines: number;
  undated: number;
  nearest?: string;
};

export type CardsBody = {
  cards: Array<number>;
  shows?: Array<string>;
  text?: string;
  style?: string;
  more?: globalThis.Record<string, number>;
  hidden?: Array<number>;
};

export type ChartBody = {
  horizontal?: boolean;
  stacked?: boolean;
  points: Array<Point>;
  lines: number;
  band: number;
  series: Array<Series>;
  series_field?: view.Field;
  panels?: Array<Panel>;
  panel_field?: view.Field;
  range_field?: view.Field;
  unknown?: Array<Band>;
  ticks: Array<number>;
  format?: string;
};

export type Point = {
  value: unknown;
  label?: string;
  link?: string;
  until?: number;
  at: number | null;
  unknown?: boolean;
  total?: number;
};

export type Role = "figures" | "forecast" | "target";

export type Series = {
  key: string;
  off?: boolean;
  role: Role;
  field: view.Field;
  value?: unknown;
  label?: string;
  colour: number;
  tone?: view.Tone;
  panel?: number;
  cells: Array<Cell>;
};

export type Cell = {
  value: number | null;
  base?: number;
  key?: string;
  tone?: view.Tone;
};

export type Panel = {
  value: unknown;
  label?: string;
};

export type Band = {
  from: number;
  to: number;
};

export type ChecklistBody = {
  own: number;
};

export type Children = {
  label: string;
  open?: boolean;
  fields: Array<view.Field>;
  of: Array<ChildRows>;
};

export type ChildRows = {
  rows: Array<view.Row>;
  marks: Array<view.Mark>;
  total: number;
};

export type ChoiceBody = {
  question?: string;
  options: Array<string>;
  required?: boolean;
};

export type ColumnsBody = {
  columns: Array<number>;
  lanes?: Array<number>;
  value?: string;
  text?: string;
  labelled?: Array<string>;
};

export type ConeBody = ChartBody & {
  flags: Array<Flag>;
};

export type Flag = {
  point: number;
  label?: string;
  percent?: number;
};

export type Face = {
  label: string;
  details: Array<string>;
};

export type FormBody = {
  inputs: Array<FormInput>;
  rows: Array<FormRow>;
  per_row?: boolean;
  page_size?: number;
};

export type FormInput = {
  type: string;
  hint?: string;
  options?: Array<string>;
  values?: Array<unknown>;
  many?: boolean;
  min?: number;
  max?: number;
  step?: number;
  required?: boolean;
  among_rows?: boolean;
};

export type FormRow = {
  key: string;
  cells: Array<FormCell>;
};

export type FormCell = {
  entry: string;
  value: unknown;
  hidden?: boolean;
  shows?: string;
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
  place?: string;
  done?: boolean;
  cyclic?: boolean;
};

export type GraphEdge = {
  from: number;
  to: number;
  path: string;
  cyclic?: boolean;
};

export type Group = {
  key: string;
  value: unknown;
  label?: string;
  count: number;
  shown: number;
  closed?: boolean;
  totals?: view.Row;
};

export type MetricsBody = {
  keys: number;
  cards: Array<MetricCard>;
};

export type MetricCard = {
  field: number;
  comparison?: Comparison;
  sparklines?: Array<Sparkline>;
};

export type Comparison = {
  earlier: number;
  change: number;
  label?: string;
};

export type NotesBody = {
  placeholder?: string;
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

export type PivotBody = {
  column_field: view.Field;
  columns: Array<PivotColumn>;
  totals: view.Row;
};

export type PivotColumn = {
  key: string;
  value: unknown;
  label?: string;
};

export type ProgressBody = {
  names: number;
  value: string;
  max?: string;
  share: string;
};

export type ScatterBody = ChartBody & {
  dots: Array<Dot>;
  levels: Array<Level>;
  label?: string;
};

export type Dot = {
  row: number;
  count: number;
  series: number;
  at: number | null;
  value: number;
};

export type Level = {
  field: view.Field;
  value: number;
  percent?: number;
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

export type Sparkline = ChartBody & {
  x: view.Field;
  drills?: boolean;
};

export type TableBody = {
  columns: number;
  sort?: string;
  lines: number;
  totals?: view.Row;
  total_fields?: Array<Total>;
  group_field?: view.Field;
  groups?: Array<Group>;
  children?: Children;
};

export type TableEditorBody = {
  version: number;
  page?: view.Page;
  columns: Array<EditorColumn>;
  cells: Array<globalThis.Record<string, EditorCell>>;
  fixed?: boolean;
  read_only?: boolean;
  hidden?: number;
  borrowed?: boolean;
  sort?: string;
};

export type EditorColumn = {
  options?: Array<string>;
};

export type EditorCell = {
  default?: boolean;
  text?: string;
  fault?: blueprint.Message;
};

export type TextBody = {
  nodes: Array<view.Node>;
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

export type Total = {
  op: string;
  field: view.Field;
};
