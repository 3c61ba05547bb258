import "./frame.css";

import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { type Format, own, useFormat } from "../format";
import type { Field, Widget } from "../generated/view";
import { labelOf, plural, say, t } from "../i18n";
import { Button, Delta, Heading, Icon, IconButton, ToolButton, Under } from "../parts";
import { Failure } from "../parts/failure";
import { WIDGET_TYPES } from "../widgets";
import { SeenRows } from "../widgets/input/seen";
import type { WidgetType } from "../widgets/props";
import { GoneRows } from "./gone-rows";
import type { Choices } from "./use-choices";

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
      data-differs={widget.difference ? true : undefined}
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
      {!type.drawsGone && <GoneRows widget={widget} />}
      {!!widget.unknown?.length && !isEmpty(widget, type) && <p class="graft-unknown">{unknownText(widget)}</p>}
    </section>
  );
}

const isEmpty = (widget: Widget, type: WidgetType) =>
  widget.total === 0 && !type.drawsEmpty && !(type.drawsGone && widget.difference?.gone);

/** What history does not know. With no rows it takes their place, since "nothing" would claim too much. */
const unknownText = ({ unknown }: Widget) => unknown && (unknown.map(say).join(" ") || t("No rows are known."));

/** The engine names a figure in English, by its label and the values of its group. */
function drillTitle(format: Format, figures: Field[], title: string | undefined): string {
  const word = (part: string) => {
    if (/^\d{4}-\d\d-\d\d$/.test(part)) return format.date(part);
    const figure = figures.find(({ label }) => label === part);
    return figure ? labelOf(figure) : part === "None" ? t("None") : part === "Unknown" ? t("Unknown") : part;
  };
  return title?.split(" · ").map(word).join(" · ") ?? t("Details");
}

/** Fewer rows than this are quickly read, and get no search box. */
const SEARCH_FROM_ROWS = 6;
const MAX_SEARCH_CHARACTERS = 200;

interface FrameHeadProps {
  widget: Widget;
  type: WidgetType;
  title: string | undefined;
  choices: Choices;
  onClose?: () => void;
}

/** A widget's heading and tools. They outlast its loading and error states, and so keep the focus. */
function FrameHead({ widget, type, title, choices, onClose }: FrameHeadProps) {
  const format = useFormat();
  const search = own(choices.viewer.widgets, widget.id)?.search ?? "";
  const setSearch = (text: string | undefined) =>
    choices.setWidget(widget.id, { search: text, search_locale: text && format.locale, offset: undefined });
  const searchShown = useRef(false);
  searchShown.current ||= !!type.searchable && !choices.readOnly && (widget.total >= SEARCH_FROM_ROWS || search !== "");
  // Rows reach the panel's edge, so tools in its corner would cover the first.
  const wouldCover = type.frame === "flush" && !type.freeCorner && !!choices.download;
  const headed = !!title || !!widget.supplied || searchShown.current || wouldCover;
  const counted = widget.state === "ready" && (widget.total > 0 || !widget.unknown);
  const count = title ? `(${format.number(widget.total)})` : plural(widget.total, "{n} row", "{n} rows");
  return (
    <div class={headed ? "graft-widget-head" : "graft-widget-corner"}>
      {title && <Heading class="graft-widget-title">{title}</Heading>}
      {headed && type.searchable && counted && <span class="graft-count">{count}</span>}
      {headed && type.searchable && <Delta now={widget.total} was={widget.difference?.total} />}
      {widget.supplied && (
        <span class="graft-badge graft-muted">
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
          <ToolButton
            title={t("Download as CSV")}
            aria-label={t("Download {name} as CSV", { name: title ?? widget.id })}
            onClick={() => choices.download?.(widget.id)}
          >
            <Icon name="download" />
            {headed && "CSV"}
          </ToolButton>
        )}
        {onClose && <IconButton icon="close" label={t("Close")} onClick={onClose} />}
      </span>
    </div>
  );
}

interface ContentProps {
  widget: Widget;
  type: WidgetType;
  choices: Choices;
}

/** A widget's own drawing, or its empty, loading or error state. A fault in the drawing stays inside. */
function Content({ widget, type, choices }: ContentProps) {
  const [fault, retry] = useErrorBoundary();
  useEffect(() => {
    if (fault) retry();
  }, [widget]);
  const { readOnly } = choices;
  const state = own(choices.viewer.widgets, widget.id) ?? {};
  if (widget.state === "loading") return <p class="graft-loading">{t("Loading…")}</p>;
  if (widget.state === "error" || fault) {
    return (
      <div class="graft-alert graft-failure" data-tone="danger">
        <strong>{t("This cannot be shown.")}</strong>{" "}
        <Failure message={fault ? String(fault) : widget.message} sentence={widget.sentence} />{" "}
        {Object.values(state).some(Boolean) && (
          <Button onClick={() => choices.resetWidget(widget.id)}>{t("Reset")}</Button>
        )}
      </div>
    );
  }
  if (isEmpty(widget, type)) {
    return (
      <p class="graft-empty" dir="auto">
        {state.search
          ? t("Nothing matches the search.")
          : (unknownText(widget) ?? widget.message ?? t("Nothing to show."))}
      </p>
    );
  }
  return (
    <type.Component
      widget={{ ...widget, body: widget.body, drills: widget.drills && !readOnly }}
      state={state}
      setState={(change) => choices.setWidget(widget.id, change)}
      readOnly={readOnly}
    />
  );
}

/**
 * Brings the rows behind a figure into view when the viewer opens them, closes them on Escape,
 * and then hands the focus back to the figure. With no onClose it does nothing.
 */
function useDrillFocus(onClose: (() => void) | undefined) {
  const ref = useRef<HTMLElement>(null);
  const figure = () => ref.current?.previousElementSibling?.querySelector<HTMLElement>('[aria-expanded="true"]');
  const opener = useRef<Element | null>(null);
  useEffect(() => {
    // Rows that are open only because that was remembered must not move the page.
    opener.current = ref.current?.previousElementSibling?.querySelector(":focus") ?? null;
    if (opener.current) ref.current?.scrollIntoView({ block: "nearest" });
  }, []);
  const close = () => {
    (figure() ?? (opener.current as HTMLElement | null))?.focus();
    onClose?.();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const inField = event.target instanceof Element && event.target.closest("input, dialog, [popover]");
    if (event.key === "Escape" && !inField) close();
  };
  return { close, panel: onClose ? { ref, onKeyDown, "data-drill": true } : {} };
}
