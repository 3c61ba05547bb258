import "./frame.css";

import { type Format, own, useFormat } from "../format";
import type { Field, Widget } from "../generated/view";
import { labelOf, t } from "../i18n";
import { Under } from "../parts";
import { WIDGET_TYPES } from "../widgets";
import { SeenRows } from "../widgets/input/seen";
import { Content } from "./content";
import { FrameHead } from "./frame-head";
import type { Choices } from "./use-choices";
import { useDrillFocus } from "./use-drill-focus";

interface Props {
  widget: Widget;
  choices: Choices;
  /** Given for the rows behind a figure, as is onClose: the fields of the widget that shows it. */
  figures?: Field[];
  onClose?: () => void;
}

/** One widget in the grid. */
export function Frame({ widget, choices, figures = [], onClose }: Props) {
  const format = useFormat();
  const drill = useDrillFocus(onClose);
  const type = own(WIDGET_TYPES, widget.type);
  if (!type) return null;
  const title = onClose ? drillTitle(format, figures, widget.title) : widget.title;
  const search = choices.readOnly && own(choices.viewer.widgets, widget.id)?.search;
  return (
    <section
      class="graft-widget"
      data-widget={widget.id}
      data-type={widget.type}
      data-state={widget.state}
      data-width={widget.width}
      data-frame={type.frame ?? "padded"}
      aria-busy={widget.state === "loading"}
      {...drill.panel}
    >
      <FrameHead widget={widget} type={type} title={title} choices={choices} onClose={onClose && drill.close} />
      {search && <p class="graft-note">{t("Only the rows that match “{search}”.", { search })}</p>}
      <div class="graft-widget-body">
        <Under heading={!!title}>
          <SeenRows id={widget.id} seen={widget.seen}>
            <Content widget={widget} type={type} choices={choices} />
          </SeenRows>
        </Under>
      </div>
    </section>
  );
}

/** The engine names a figure in English, by its label and the values of its group. */
function drillTitle(format: Format, figures: Field[], title: string | undefined): string {
  const word = (part: string) => {
    if (/^\d{4}-\d\d-\d\d$/.test(part)) return format.date(part);
    const figure = figures.find(({ label }) => label === part);
    return figure ? labelOf(figure) : part === "None" ? t("None") : part;
  };
  return title?.split(" · ").map(word).join(" · ") ?? t("Details");
}
