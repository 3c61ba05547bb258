import { Archive } from "./archive";
import { Bar } from "./bar";
import { Board } from "./board";
import { Calendar } from "./calendar";
import { Cone } from "./cone";
import { drawn } from "./drawn";
import { Graph } from "./graph";
import { Line } from "./line";
import { List } from "./list";
import { Metrics } from "./metrics";
import { Notes } from "./notes";
import { Pie } from "./pie";
import { Pivot } from "./pivot";
import { Progress } from "./progress";
import type { WidgetType } from "./props";
import { Scatter } from "./scatter";
import { Table } from "./table";
import { TableEditor } from "./table-editor/table-editor";
import { Text } from "./text";
import { Timeline } from "./timeline";

/** Every type of widget that stands in a feature's grid, by its name in the engine. answer/install.tsx adds those that ask questions. */
export const WIDGET_TYPES: Record<string, WidgetType> = {
  metrics: { Component: Metrics, frame: "bare" },
  table: { Component: Table, frame: "flush", searchable: true, drawsGone: true },
  list: { Component: List, frame: "flush", searchable: true, drawsGone: true },
  reviews: { Component: List, frame: "flush" },
  archive: { Component: Archive },
  pivot: { Component: Pivot, frame: "flush" },
  notes: { Component: Notes, drawsEmpty: true },
  table_editor: { Component: TableEditor, frame: "flush", searchable: true, drawsEmpty: true },
  text: { Component: Text, drawsEmpty: true },
  bar: { Component: drawn(Bar) },
  line: { Component: drawn(Line) },
  area: { Component: drawn(Line) },
  histogram: { Component: drawn(Bar) },
  scatter: { Component: drawn(Scatter) },
  cone: { Component: drawn(Cone) },
  pie: { Component: drawn(Pie) },
  donut: { Component: drawn(Pie) },
  progress: { Component: Progress },
  board: { Component: drawn(Board), searchable: true },
  calendar: { Component: drawn(Calendar), frame: "flush", freeCorner: true },
  timeline: { Component: Timeline, frame: "flush", searchable: true },
  graph: { Component: drawn(Graph) },
};
