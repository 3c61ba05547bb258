import { own } from "../format";
import type { Widget } from "../generated/view";
import { WIDGET_TYPES } from "../widgets";
import { Frame } from "./frame";
import type { Choices } from "./use-choices";

/** Widgets that decorate the app's own cards have no place in the grid. */
export function isDrawn({ type }: Widget): boolean {
  return own(WIDGET_TYPES, type) !== undefined;
}

export function Grid({ widgets, choices }: { widgets: Widget[]; choices: Choices }) {
  if (widgets.length === 0) return null;
  return (
    <div class="graft-grid">
      {widgets.flatMap((widget) => [
        <Frame key={`${widget.type}:${widget.id}`} widget={widget} choices={choices} />,
        widget.drill && (
          <Frame
            key={widget.drill.id}
            widget={widget.drill}
            figures={widget.fields}
            choices={choices}
            onClose={() => choices.setWidget(widget.id, { drill: undefined })}
          />
        ),
      ])}
    </div>
  );
}
