import type { ChoiceBody } from "../generated/widget";
import { t } from "../i18n";
import { NotSaved, useEntering } from "./input/entering";
import { Options } from "./input/options";
import { Problem, useProblems } from "./input/problems";
import { Label } from "./input/question";
import type { WidgetProps } from "./props";

export function Choice({ widget }: WidgetProps<ChoiceBody>) {
  const kept = widget.rows[0]?.choice ?? null;
  const { enabled, unsaved, ahead, enter } = useEntering(widget.id);
  const { root, problems } = useProblems<HTMLFieldSetElement>(widget);
  const { question, options, required } = widget.body;
  return (
    <fieldset
      ref={root}
      class="graft-choice graft-question"
      disabled={!enabled}
      aria-label={question ? undefined : (widget.title ?? t("Choice"))}
      data-faulty={problems[0] && true}
    >
      {question && (
        <legend class="graft-question-label" dir="auto">
          <Label text={question} required={required} />
        </legend>
      )}
      <Options
        labels={options}
        values={options}
        value={ahead.has("choice") ? ahead.get("choice") : kept}
        clearable={enabled && !required}
        onValue={(option) => enter("choice", option)}
      />
      <Problem problem={problems[0]} />
      <NotSaved unsaved={unsaved} />
    </fieldset>
  );
}
