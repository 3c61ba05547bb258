import "./metrics.css";

import { own, useFormat } from "../format";
import type { Field, Mark, Row } from "../generated/view";
import type { MetricsBody } from "../generated/widget";
import { labelOf } from "../i18n";
import { drilled, drillKey, Pager, Value } from "../parts";
import type { WidgetProps } from "./props";

export function Metrics(props: WidgetProps<MetricsBody>) {
  const { widget, setState, readOnly } = props;
  const format = useFormat();
  const keys = widget.fields.slice(0, widget.body.keys);
  const figures = widget.fields.slice(widget.body.keys);
  const cards = widget.rows.flatMap((row, i) => {
    const mark = widget.marks?.[i];
    const names = keys.map((key) => format.label(row, mark, key));
    return figures.map((field) => {
      const label = (keys.length > 0 && figures.length === 1 ? names : [...names, labelOf(field)]).join(" · ");
      return <Card key={`${mark?.key}/${field.name}/${field.label}`} {...props} {...{ field, row, mark, label }} />;
    });
  });
  return (
    <>
      <ul class="graft-metrics">{cards}</ul>
      <Pager widget={widget} setState={setState} readOnly={readOnly} />
    </>
  );
}

interface CardProps extends WidgetProps<MetricsBody> {
  field: Field;
  row: Row;
  mark: Mark | undefined;
  label: string;
}

function Card({ widget, state, setState, field, row, mark, label }: CardProps) {
  const key = drillKey(field.name, mark?.key ?? "");
  const characters = useFormat().label(row, mark, field).length;
  const face = (
    <>
      <span class="graft-muted">
        <bdi>{label}</bdi>
      </span>{" "}
      <span class="graft-metric-value" data-kind={field.kind} style={{ "--characters": characters }}>
        <Value field={field} row={row} mark={mark} inert={widget.drills} />
      </span>
    </>
  );
  return (
    <li data-tone={own(mark?.tones, field.name) ?? mark?.tone}>
      {widget.drills ? (
        <button
          type="button"
          class="graft-metric"
          aria-expanded={state.drill === key}
          onClick={() => setState(drilled(state, key))}
        >
          {face}
        </button>
      ) : (
        <div class="graft-metric">{face}</div>
      )}
    </li>
  );
}
