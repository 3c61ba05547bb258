import "./progress.css";

import { own, useFormat } from "../format";
import type { Field } from "../generated/view";
import type { ProgressBody } from "../generated/widget";
import { t } from "../i18n";
import { Delta, drilled, drillKey, isChanged, Link, Pager, PlainButton } from "../parts";
import { ink, percent } from "./chart/ink";
import { nameOf } from "./chart/model";
import type { WidgetProps } from "./props";

export function Progress(props: WidgetProps<ProgressBody>) {
  const { widget } = props;
  return (
    <>
      <ul class="graft-progress">
        {widget.rows.map((_, index) => (
          <Item key={widget.marks?.[index]?.key} {...props} index={index} />
        ))}
      </ul>
      <Pager {...props} />
    </>
  );
}

function Item({ widget, state, setState, index }: WidgetProps<ProgressBody> & { index: number }) {
  const format = useFormat();
  const { body, fields } = widget;
  const [row = {}, mark] = [widget.rows[index], widget.marks?.[index]];
  const written = (name: string) =>
    format.value(
      row[name],
      fields.find((field) => field.name === name),
    ) || "–";
  const named = (field: Field) =>
    nameOf(format, { value: row[field.name], label: own(mark?.labels, field.name) }, field);
  const name = fields.slice(0, body.names).map(named).join(" · ");
  const share = row[body.share];
  const was = mark?.added ? { [body.value]: 0, [body.share]: 0 } : mark?.was;
  const filled = (part: unknown) => percent(Math.min(Math.max(Number(part), 0), 1));
  const drill = drillKey(body.value, mark?.key ?? "");
  const face = (
    <>
      <bdi class="graft-progress-name">
        <Link href={widget.drills ? undefined : own(mark?.links, fields[0]?.name ?? "")}>{name}</Link>
      </bdi>{" "}
      <span class="graft-muted">
        <Delta
          now={row[body.value]}
          was={own(was, body.value)}
          format={fields.find(({ name }) => name === body.value)?.format}
        />{" "}
        {body.max && t("{value} of {max}", { value: written(body.value), max: written(body.max) })}
      </span>{" "}
      <strong>{body.max && typeof share === "number" ? format.number(share, "progress") : written(body.share)}</strong>
      <span class="graft-progress-bar" style={ink(0, mark?.tone)}>
        <span style={{ inlineSize: filled(share) }} />
        {isChanged(was, body.share) && (
          <span class="graft-progress-was" style={{ inlineSize: filled(was[body.share]) }} />
        )}
      </span>
    </>
  );
  return (
    <li>
      {widget.drills ? (
        <PlainButton aria-expanded={state.drill === drill} onClick={() => setState(drilled(state, drill))}>
          {face}
        </PlainButton>
      ) : (
        <div>{face}</div>
      )}
    </li>
  );
}
