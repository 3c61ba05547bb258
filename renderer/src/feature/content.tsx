import { useEffect, useErrorBoundary } from "preact/hooks";
import { own } from "../format";
import type { Widget } from "../generated/view";
import { t } from "../i18n";
import { Failure } from "../parts/failure";
import type { WidgetType } from "../widgets/props";
import type { Choices } from "./use-choices";

interface Props {
  widget: Widget;
  type: WidgetType;
  choices: Choices;
}

/** A widget's own drawing, or its empty, loading or error state. A fault in the drawing stays inside. */
export function Content({ widget, type, choices }: Props) {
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
          <button type="button" class="graft-button" onClick={() => choices.resetWidget(widget.id)}>
            {t("Reset")}
          </button>
        )}
      </div>
    );
  }
  if (widget.total === 0 && !type.drawsEmpty) {
    return (
      <p class="graft-empty" dir="auto">
        {state.search ? t("Nothing matches the search.") : (widget.message ?? t("Nothing to show."))}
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
