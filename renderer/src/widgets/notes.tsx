import type { NotesBody } from "../generated/widget";
import { t } from "../i18n";
import { KeptText, NotSaved, useEntering } from "./input/entering";
import type { WidgetProps } from "./props";
import "./input/input.css";

export function Notes({ widget }: WidgetProps<NotesBody>) {
  const entering = useEntering(widget.id);
  return (
    <>
      <KeptText
        entering={entering}
        entry="text"
        kept={String(widget.rows[0]?.text ?? "")}
        label={widget.title ?? t("Notes")}
        placeholder={widget.body.placeholder}
        rows={6}
      />
      <NotSaved unsaved={entering.unsaved} />
    </>
  );
}
