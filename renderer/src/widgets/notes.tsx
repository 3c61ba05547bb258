import type { NotesBody } from "../generated/widget";
import { t } from "../i18n";
import { AudienceNote } from "./input/audience";
import { KeptText, NotSaved, useEntering } from "./input/entering";
import { Problem, useProblems } from "./input/problems";
import type { WidgetProps } from "./props";
import "./input/input.css";

export function Notes({ widget }: WidgetProps<NotesBody>) {
  const entering = useEntering(widget.id, widget.audience);
  const { root, problems } = useProblems<HTMLDivElement>(widget);
  return (
    <div ref={root} data-faulty={problems[0] && true}>
      <KeptText
        entering={entering}
        entry="text"
        kept={String(widget.rows[0]?.text ?? "")}
        box={{ "aria-label": widget.title ?? t("Notes"), "aria-invalid": problems[0] && true }}
        placeholder={widget.body.placeholder}
        rows={6}
      />
      <Problem problem={problems[0]} />
      <NotSaved unsaved={entering.unsaved} />
      <AudienceNote audience={widget.audience} />
    </div>
  );
}
