import { useRef } from "preact/hooks";
import { own, useFormat } from "../format";
import type { Widget } from "../generated/view";
import { plural, t } from "../i18n";
import { Heading, Icon } from "../parts";
import type { WidgetType } from "../widgets/props";
import type { Choices } from "./use-choices";

/** Fewer rows than this are quickly read, and get no search box. */
const SEARCH_FROM_ROWS = 6;
const MAX_SEARCH_CHARACTERS = 200;

interface Props {
  widget: Widget;
  type: WidgetType;
  title: string | undefined;
  choices: Choices;
  onClose?: () => void;
}

/** A widget's heading and tools. They outlast its loading and error states, and so keep the focus. */
export function FrameHead({ widget, type, title, choices, onClose }: Props) {
  const format = useFormat();
  const search = own(choices.viewer.widgets, widget.id)?.search ?? "";
  const setSearch = (text: string | undefined) =>
    choices.setWidget(widget.id, { search: text, search_locale: text && format.locale, offset: undefined });
  const searchShown = useRef(false);
  searchShown.current ||= !!type.searchable && !choices.readOnly && (widget.total >= SEARCH_FROM_ROWS || search !== "");
  // Rows reach the panel's edge, so tools in its corner would cover the first.
  const wouldCover = type.frame === "flush" && !type.freeCorner && !!choices.download;
  const headed = !!title || !!widget.supplied || searchShown.current || wouldCover;
  const count = title ? `(${format.number(widget.total)})` : plural(widget.total, "{n} row", "{n} rows");
  return (
    <div class={headed ? "graft-widget-head" : "graft-widget-corner"}>
      {title && <Heading class="graft-widget-title">{title}</Heading>}
      {headed && type.searchable && widget.state === "ready" && <span class="graft-count">{count}</span>}
      {widget.supplied && (
        <span class="graft-badge graft-supplied">
          {t("Supplied by the agent, as of {date}", { date: format.date(widget.supplied) })}
        </span>
      )}
      <span class="graft-widget-tools">
        {searchShown.current && (
          <input
            class="graft-input"
            type="search"
            placeholder={t("Search")}
            aria-label={title ? t("Search {name}", { name: title }) : t("Search")}
            maxLength={MAX_SEARCH_CHARACTERS}
            value={search}
            onInput={({ currentTarget }) => setSearch(currentTarget.value || undefined)}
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
          <button type="button" class="graft-tool" aria-label={t("Close")} title={t("Close")} onClick={onClose}>
            <Icon name="close" />
          </button>
        )}
      </span>
    </div>
  );
}
