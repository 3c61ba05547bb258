import type { ComponentType } from "preact";
import type { Widget, WidgetState } from "../generated/view";

/** What every widget's component is given. It is drawn only when the widget is ready. */
export interface WidgetProps<Body = undefined> {
  widget: Widget & { body: Body };
  state: WidgetState;
  /** Merges the viewer's choice into the state; the engine then answers with a new view. */
  setState: (change: Partial<WidgetState>) => void;
  /** In a report no engine answers, so nothing that needs a new view is offered. */
  readOnly: boolean;
}

/** One type of widget, and how its frame treats it. */
export interface WidgetType {
  // biome-ignore lint/suspicious/noExplicitAny: each type has a body of its own, and the engine pairs them
  Component: ComponentType<WidgetProps<any>>;
  /** padded (the default) and flush stand in a panel; bare has none. */
  frame?: "padded" | "flush" | "bare";
  /** A flush widget that leaves its top corner free for the tools, and so needs no header for them. */
  freeCorner?: boolean;
  /** The frame shows a search box and the number of rows. */
  searchable?: boolean;
  /** It is drawn even with no rows, instead of the frame's words for that. */
  drawsEmpty?: boolean;
  /** It draws the rows that a draft takes out, which the frame would otherwise name under it. */
  drawsGone?: boolean;
}
