import { useId } from "preact/hooks";
import { own, useFormat } from "../format";
import type { Widget } from "../generated/view";
import { Heading, Under } from "../parts";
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

/** Every tab's widgets are drawn, so that a report and a printout hold them all. */
export function Tabs({ widgets, choices }: { widgets: Widget[]; choices: Choices }) {
  const id = useId();
  const titles = [...new Set(widgets.map(({ tab = "" }) => tab))];
  const current = Math.max(titles.indexOf(choices.viewer.tab ?? ""), 0);
  const { readOnly } = choices;
  return (
    <>
      {titles.length > 0 && !readOnly && <TabList id={id} titles={titles} current={current} choose={choices.setTab} />}
      {titles.map((title, i) => (
        <div
          key={title}
          id={`${id}-panel-${i}`}
          class="graft-tab-panel"
          {...(!readOnly && { role: "tabpanel", "aria-label": title, "data-closed": i !== current || undefined })}
        >
          <Heading class={readOnly ? "graft-tab-title" : "graft-tab-title graft-on-paper"}>{title}</Heading>
          <Under heading={readOnly}>
            <Grid widgets={widgets.filter(({ tab }) => tab === title)} choices={choices} />
          </Under>
        </div>
      ))}
    </>
  );
}

interface ListProps {
  id: string;
  titles: string[];
  current: number;
  choose: (title: string) => void;
}

function TabList({ id, titles, current, choose }: ListProps) {
  const onward = useFormat().rtl ? -1 : 1;
  const move = (event: KeyboardEvent & { currentTarget: HTMLElement }) => {
    const places: Record<string, number> = {
      ArrowRight: current + onward,
      ArrowLeft: current - onward,
      Home: 0,
      End: -1,
    };
    const place = places[event.key];
    if (place === undefined) return;
    event.preventDefault();
    const tab = event.currentTarget.querySelectorAll("button")[(place + titles.length) % titles.length];
    tab?.focus();
    tab?.click();
  };
  return (
    <div class="graft-tabs" role="tablist" onKeyDown={move}>
      {titles.map((title, i) => (
        <button
          key={title}
          type="button"
          role="tab"
          aria-selected={i === current}
          aria-controls={`${id}-panel-${i}`}
          tabIndex={i === current ? 0 : -1}
          onClick={() => choose(title)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}
