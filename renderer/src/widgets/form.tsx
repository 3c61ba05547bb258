import type { FormBody, FormInput } from "../generated/widget";
import { TypedInput } from "../parts";
import { KeptText, NotSaved, useEntering } from "./input/entering";
import type { WidgetProps } from "./props";

/** Each answer is saved as it is given, so there is nothing to submit and nothing to lose. */
export function Form({ widget }: WidgetProps<FormBody>) {
  const answers = widget.rows[0] ?? {};
  const entering = useEntering(widget.id);
  const { enabled, unsaved, ahead, enter } = entering;
  return (
    <fieldset class="graft-answers" disabled={!enabled} aria-label={widget.title}>
      {widget.fields.map(({ name, label }, index) => {
        const input = widget.body.inputs[index] ?? { type: "text" };
        const value = ahead.has(name) ? ahead.get(name) : answers[name];
        const rows = input.type === "long_text" ? 3 : undefined;
        return (
          // biome-ignore lint/a11y/noLabelWithoutControl: both components draw one
          <label key={name + input.type} data-type={input.type}>
            <bdi>{label}</bdi>
            {input.type === "text" || rows ? (
              <KeptText entering={entering} entry={name} kept={String(value ?? "")} label={label} rows={rows} />
            ) : (
              <Answer input={input} value={value} onAnswer={(answer) => enter(name, answer)} />
            )}
          </label>
        );
      })}
      <NotSaved unsaved={unsaved} />
    </fieldset>
  );
}

interface AnswerProps {
  input: FormInput;
  value: unknown;
  onAnswer(answer: unknown): void;
}

function Answer({ input, value, onAnswer }: AnswerProps) {
  if (input.type === "toggle") {
    return <input type="checkbox" checked={value === true} onChange={(e) => onAnswer(e.currentTarget.checked)} />;
  }
  if (input.type !== "select")
    return <TypedInput kind={input.type === "number" ? "number" : "date"} value={value} onValue={onAnswer} />;
  return (
    <select
      class="graft-input"
      value={String(value ?? "")}
      onChange={(event) => onAnswer(event.currentTarget.value || null)}
    >
      {["", ...(input.options ?? [])].map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
}
