import { useId } from "preact/hooks";
import type { ChoiceBody } from "../generated/widget";
import { t } from "../i18n";
import { LinkButton } from "../parts";
import { NotSaved, useEntering } from "./input/entering";
import type { WidgetProps } from "./props";

export function Choice({ widget }: WidgetProps<ChoiceBody>) {
  const kept = widget.rows[0]?.choice ?? null;
  const { enabled, unsaved, ahead, enter } = useEntering(widget.id);
  const chosen = ahead.has("choice") ? ahead.get("choice") : kept;
  const { question, options } = widget.body;
  const name = useId();
  return (
    <fieldset
      class="graft-choice"
      disabled={!enabled}
      aria-label={question ? undefined : (widget.title ?? t("Choice"))}
    >
      {question && <legend dir="auto">{question}</legend>}
      {options.map((option) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === chosen} onChange={() => enter("choice", option)} />
          <bdi>{option}</bdi>
        </label>
      ))}
      {enabled && chosen !== null && <LinkButton onClick={() => enter("choice", null)}>{t("Clear")}</LinkButton>}
      <NotSaved unsaved={unsaved} />
    </fieldset>
  );
}
