import type { Widget, WidgetState } from "../generated/view";

/** What every widget's component is given. It is drawn only when the widget is ready. */
export interface WidgetProps<Body = undefined> {
  widget: Widget & { body: Body };
  state: WidgetState;
  /** Merges the viewer's choice into the state; the engine then answers with a new view. */
  setState: (change: Partial<WidgetState>) => void;
}
