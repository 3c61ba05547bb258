import type { ComponentChildren } from "preact";
import type { Field, Mark, Row, Widget } from "../generated/view";
import { t } from "../i18n";
import { useSession } from "./provider";
import { editorOf, valuesAhead } from "./use-editing";
import { valueText } from "./value-text";

interface Props {
  widget: Widget;
  field: Field;
  row: Row;
  mark: Mark | undefined;
  children: ComponentChildren;
}

/** A value that can be changed in place. While a change is drafted or pending, it shows the new value. */
export function EditableCell({ widget, field, row, mark, children }: Props) {
  const session = useSession();
  const action = editorOf(widget, mark, field.name);
  if (!session || !mark || !action) return <>{children}</>;
  const ahead = valuesAhead(session, widget, mark);
  return (
    <span class="graft-editable">
      {field.name in ahead ? <ins class="graft-drafted">{valueText(ahead[field.name], field.kind)}</ins> : children}
      <button
        type="button"
        class="graft-edit"
        aria-label={t("Edit {field} of {name}", { field: t(field.label), name: mark.name ?? mark.key })}
        aria-haspopup="dialog"
        onClick={({ currentTarget }) => session.begin({ widget, rows: [mark], row, anchor: currentTarget }, action)}
      >
        <svg viewBox="0 0 16 16" width="12" height="12" aria-hidden="true">
          <path d="M1.5 14.5l1-4 8.5-8.5 3 3-8.5 8.5zM9.5 3.5l3 3" />
        </svg>
      </button>
    </span>
  );
}
