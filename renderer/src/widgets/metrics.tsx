import "./metrics.css";

import { own, useFormat } from "../format";
import type { Field, Mark, Row } from "../generated/view";
import type { Comparison, MetricCard, MetricsBody } from "../generated/widget";
import { labelOf, t } from "../i18n";
import { Delta, drilled, drillKey, isChanged, Pager, PlainButton, PlainValue, Value } from "../parts";
import type { WidgetProps } from "./props";
import { Sparkline } from "./sparkline";

export function Metrics(props: WidgetProps<MetricsBody>) {
  const { widget, setState, readOnly } = props;
  const format = useFormat();
  const keys = widget.fields.slice(0, widget.body.keys);
  const figures = widget.body.cards;
  const cards = widget.rows.flatMap((row, i) => {
    const mark = widget.marks?.[i];
    const names = keys.map((key) => format.label(row, mark, key));
    return figures.map((card, position) => {
      const field = widget.fields[card.field] as Field;
      const label = (keys.length > 0 && figures.length === 1 ? names : [...names, labelOf(field)]).join(" · ");
      return <Card key={`${mark?.key}/${position}`} {...props} {...{ card, field, row, mark, label }} index={i} />;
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
  card: MetricCard;
  /** The row's place among the widget's. */
  index: number;
  field: Field;
  row: Row;
  mark: Mark | undefined;
  label: string;
}

function Card(props: CardProps) {
  const { widget, state, setState, card, index, field, row, mark, label } = props;
  const line = card.sparklines?.[index];
  const key = drillKey(field.name, mark?.key ?? "");
  const format = useFormat();
  const was = mark?.added ? { [field.name]: null } : mark?.was;
  const characters = format.label(row, mark, field).length;
  const face = (
    <>
      <span class="graft-muted">
        <bdi>{label}</bdi>
      </span>{" "}
      <span class="graft-metric-value" data-kind={field.kind} style={{ "--characters": characters }}>
        <PlainValue field={field} row={row} mark={mark} inert={widget.drills} />{" "}
        {isChanged(was, field.name) && (
          <span class="graft-metric-was">
            {typeof row[field.name] === "number" && typeof was[field.name] === "number" ? (
              <Delta now={row[field.name]} was={was[field.name]} format={field.format} />
            ) : (
              <del class="graft-was">{format.value(was[field.name], field) || "–"}</del>
            )}
          </span>
        )}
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
      {card.comparison && <Change {...props} comparison={card.comparison} />}
      {line && <Sparkline {...props} line={line} />}
    </li>
  );
}

/** The change since the earlier value, and that value, which opens its own rows. */
function Change({ widget, state, setState, row, mark, comparison }: CardProps & { comparison: Comparison }) {
  const format = useFormat();
  const earlier = widget.fields[comparison.earlier] as Field;
  const field = widget.fields[comparison.change] as Field;
  const change = row[field.name];
  const key = drillKey(earlier.name, mark?.key ?? "");
  return (
    <p class="graft-metric-change">
      {typeof change === "number" && (
        <bdi data-tone={own(mark?.tones, field.name)}>
          {change === 0 ? "±" : change > 0 ? "+" : "−"}
          {format.number(Math.abs(change), field.format)}
        </bdi>
      )}{" "}
      <PlainButton
        disabled={!widget.drills || row[earlier.name] === null}
        aria-expanded={state.drill === key}
        onClick={() => setState(drilled(state, key))}
      >
        <bdi>{comparison.label ?? t("Before")}</bdi> <Value field={earlier} row={row} inert />
      </PlainButton>
    </p>
  );
}
