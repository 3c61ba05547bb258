import type { TextBody } from "../generated/widget";
import { t } from "../i18n";
import { Markdown, Pager, Value } from "../parts";
import type { WidgetProps } from "./props";

export function Text({ widget, setState, readOnly }: WidgetProps<TextBody>) {
  const value = (row: number, index: number) => {
    const field = widget.fields[index];
    return field && <Value field={field} row={widget.rows[row]} mark={widget.marks?.[row]} />;
  };
  if (widget.fields.length > 0 && widget.total === 0) {
    return <p class="graft-empty">{widget.message ?? t("Nothing to show.")}</p>;
  }
  return (
    <>
      <Markdown nodes={widget.body.nodes ?? []} value={value} />
      {widget.fields.length > 0 && <Pager widget={widget} setState={setState} readOnly={readOnly} />}
    </>
  );
}
