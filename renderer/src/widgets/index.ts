import { Bar } from "./bar";
import { Checklist } from "./checklist";
import { Choice } from "./choice";
import { Form } from "./form";
import { List } from "./list";
import { Metrics } from "./metrics";
import { Notes } from "./notes";
import { Pivot } from "./pivot";
import type { WidgetType } from "./props";
import { Table } from "./table";
import { Text } from "./text";

/** Every type of widget that stands in a feature's grid, by its name in the engine. */
export const WIDGET_TYPES: Record<string, WidgetType> = {
  metrics: { Component: Metrics, frame: "bare" },
  table: { Component: Table, frame: "flush", searchable: true },
  list: { Component: List, frame: "flush", searchable: true },
  pivot: { Component: Pivot, frame: "flush" },
  notes: { Component: Notes, drawsEmpty: true },
  checklist: { Component: Checklist, drawsEmpty: true },
  choice: { Component: Choice, drawsEmpty: true },
  form: { Component: Form },
  text: { Component: Text, drawsEmpty: true },
  bar: { Component: Bar },
};
