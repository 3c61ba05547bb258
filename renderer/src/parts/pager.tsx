import type { Widget, WidgetState } from "../generated/view";
import { t } from "../i18n";
import { IconButton } from "./button";

interface Props {
  widget: Widget;
  /** What the pages run over, when that is not the widget's total. */
  lines?: number;
  setState: (change: Partial<WidgetState>) => void;
  readOnly: boolean;
}

/** Says which part of the rows is shown, and turns the pages. It draws nothing when all fit on one. */
export function Pager({ widget, lines = widget.total, setState, readOnly }: Props) {
  const { offset = 0, page_size: size } = widget;
  if (!size || lines <= size) return null;
  const last = Math.floor((lines - 1) / size) * size;
  // aria-disabled, unlike disabled, lets the button keep the focus on the last page.
  const pageButton = (icon: "first" | "back" | "next" | "last", label: string, to: number) =>
    !readOnly && (
      <IconButton icon={icon} label={label} aria-disabled={to === offset} onClick={() => setState({ offset: to })} />
    );
  return (
    <div class="graft-pager">
      {last > size && pageButton("first", t("First page"), 0)}
      {pageButton("back", t("Previous page"), Math.max(offset - size, 0))}
      <span aria-live="polite" dir="auto">
        {t("{from}–{to} of {total}", { from: offset + 1, to: Math.min(offset + size, lines), total: lines })}
      </span>
      {pageButton("next", t("Next page"), Math.min(offset + size, last))}
      {last > size && pageButton("last", t("Last page"), last)}
    </div>
  );
}
