import { Bar } from "./bar";
import { List } from "./list";
import { Metrics } from "./metrics";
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
  text: { Component: Text, drawsEmpty: true },
  bar: { Component: Bar },
};
