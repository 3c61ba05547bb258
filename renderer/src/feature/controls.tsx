import "./controls.css";

import { useId } from "preact/hooks";
import { type Format, own, useFormat } from "../format";
import type { Control } from "../generated/view";
import { say, t } from "../i18n";
import { ControlInput } from "./control-input";
import { chosenLabels } from "./options";
import type { Choices } from "./use-choices";

/** The inputs above the widgets. A report and a printout say in words what was chosen. */
export function Controls({ controls, choices }: { controls: Control[]; choices: Choices }) {
  const format = useFormat();
  if (controls.length === 0) return null;
  const changed = controls.some(({ id }) => own(choices.viewer.controls, id) !== undefined);
  return (
    <>
      {!choices.readOnly && (
        <div class="graft-controls graft-on-screen">
          {controls.map((control) => (
            <Labelled key={`${control.type}:${control.id}`} control={control} choices={choices} />
          ))}
          <button type="button" class="graft-tool" aria-disabled={!changed} onClick={choices.resetControls}>
            {t("Reset")}
          </button>
        </div>
      )}
      <dl class={choices.readOnly ? "graft-filters" : "graft-filters graft-on-paper"}>
        {controls.map((control) => (
          <div key={control.id}>
            <dt>{control.label}</dt>
            <dd>{control.problem ? problemText(control) : inWords(format, control)}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

function Labelled({ control, choices }: { control: Control; choices: Choices }) {
  const id = useId();
  // The viewer's own choice shows at once; the view follows.
  const chosen = own(choices.viewer.controls, control.id);
  const value = chosen === undefined ? control.value : chosen;
  return (
    <div class="graft-control" data-control={control.id} data-type={control.type}>
      <label id={`${id}-label`} for={id} dir="auto">
        {control.label}
      </label>
      <ControlInput id={id} control={control} value={value} set={(to) => choices.setControl(control.id, to)} />
      {control.problem && (
        <span class="graft-problem graft-sentence" role="alert">
          {problemText(control)}
        </span>
      )}
    </div>
  );
}

function problemText({ sentence }: Control): string {
  return sentence
    ? say(sentence)
    : t("This cannot be used now. Choose again, or ask your agent to revise the feature.");
}

function inWords(format: Format, control: Control): string {
  const { type, value } = control;
  if (type === "select" || type === "multi_select") return chosenLabels(format, control, value).join(", ") || t("All");
  if (type !== "date_range") return format.value(value, { kind: type }) || t("Any");
  const [from, to] = (Array.isArray(value) ? value : []).map((end) => format.value(end, { kind: "date" }));
  return from || to ? `${from || "…"} – ${to || "…"}` : t("Any");
}
