import type { NotesBody } from "../generated/view";
import { t } from "../i18n";
import { KeptText } from "./input/kept-text";
import type { WidgetProps } from "./props";
import "./input/input.css";

export function Notes({ widget }: WidgetProps<NotesBody>) {
  return (
    <KeptText
      widget={widget.id}
      entry="text"
      kept={String(widget.rows[0]?.text ?? "")}
      label={widget.title ?? t("Notes")}
      placeholder={widget.body.placeholder}
      rows={6}
    />
  );
}
