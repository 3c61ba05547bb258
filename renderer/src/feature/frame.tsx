import "./frame.css";

import { useRef } from "preact/hooks";
import { type Format, own, useFormat } from "../format";
import type { Widget } from "../generated/view";
import { t } from "../i18n";
import { Heading, Icon, TypedInput, Under } from "../parts";
import { WIDGET_TYPES } from "../widgets";
import { SeenRows } from "../widgets/input/seen";
import { Content } from "./content";
import type { Choices } from "./use-choices";
import { useDrillFocus } from "./use-drill-focus";

/** Fewer rows than this are taken in at a glance, and get no search box. */
const SEARCH_FROM_ROWS = 6;
const MAX_SEARCH_CHARACTERS = 200;

interface Props {
  widget: Widget;
  choices: Choices;
  /** Given for the rows behind a figure. */
  onClose?: () => void;
}

/** A widget with its heading and tools. These outlast its loading and error states, and so keep the focus. */
export function Frame({ widget, choices, onClose }: Props) {
  const format = useFormat();
  const drill = useDrillFocus(onClose);
  const searchShown = useRef(false);
  const type = own(WIDGET_TYPES, widget.type);
  if (!type) return null;
  const search = own(choices.viewer.widgets, widget.id)?.search ?? "";
  const ready = widget.state === "ready";
  const title = onClose ? drillTitle(format, widget.title) : widget.title;
  searchShown.current ||= !!type.searchable && !choices.readOnly && (widget.total >= SEARCH_FROM_ROWS || search !== "");
  // Rows reach the panel's edge, so tools in its corner would cover the first.
  const headed = !!title || !!widget.supplied || searchShown.current || (type.frame === "flush" && !!choices.download);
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
      <div class={headed ? "graft-widget-head" : "graft-widget-corner"}>
        {title && <Heading class="graft-widget-title">{title}</Heading>}
        {headed && type.searchable && ready && <span class="graft-count">({format.number(widget.total)})</span>}
        {widget.supplied && (
          <span class="graft-badge graft-supplied">
            {t("Supplied by the agent, as of {date}", { date: format.date(widget.supplied) })}
          </span>
        )}
        <span class="graft-widget-tools">
          {searchShown.current && (
            <TypedInput
              type="search"
              placeholder={t("Search")}
              aria-label={title ? t("Search {name}", { name: title }) : t("Search")}
              maxLength={MAX_SEARCH_CHARACTERS}
              value={search}
              onValue={(text) => choices.setWidget(widget.id, { search: text || undefined, offset: undefined })}
            />
          )}
          {choices.download && widget.fields.length > 0 && (
            <button
              type="button"
              class="graft-tool"
              title={t("Download as CSV")}
              aria-label={t("Download {name} as CSV", { name: title ?? widget.id })}
              onClick={() => choices.download?.(widget.id)}
            >
              <Icon name="download" />
              {headed && "CSV"}
            </button>
          )}
          {onClose && (
            <button type="button" class="graft-tool" aria-label={t("Close")} title={t("Close")} onClick={drill.close}>
              <Icon name="close" />
            </button>
          )}
        </span>
      </div>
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
