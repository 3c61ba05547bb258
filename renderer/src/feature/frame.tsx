import "./frame.css";

import { type Format, own, useFormat } from "../format";
import type { Widget } from "../generated/view";
import { t } from "../i18n";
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
  /** Given for the rows behind a figure. */
  onClose?: () => void;
}

/** One widget in the grid. */
export function Frame({ widget, choices, onClose }: Props) {
  const format = useFormat();
  const drill = useDrillFocus(onClose);
  const type = own(WIDGET_TYPES, widget.type);
  if (!type) return null;
  const title = onClose ? drillTitle(format, widget.title) : widget.title;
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
function drillTitle(format: Format, title: string | undefined): string {
  const parts = title?.split(" · ") ?? [t("Details")];
  return parts.map((part) => (/^\d{4}-\d\d-\d\d$/.test(part) ? format.date(part) : t(part))).join(" · ");
}
