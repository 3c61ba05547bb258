import type { ComponentChildren } from "preact";
import type { Field, Mark, Row, Widget } from "../generated/view";
import { labelOf, t } from "../i18n";
import { Icon } from "../parts";
import { DraftedValue } from "./drafted-value";
import { useSession } from "./provider";
import { editorOf, valuesAhead } from "./use-editing";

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
      {field.name in ahead ? <DraftedValue value={ahead[field.name]} style={field} /> : children}
      <button
        type="button"
        class="graft-tool graft-edit"
        aria-label={t("Edit {field} of {name}", { field: labelOf(field), name: mark.name ?? mark.key })}
        aria-haspopup="dialog"
        onClick={({ currentTarget }) => session.begin({ widget, rows: [mark], row, anchor: currentTarget }, action)}
      >
        <Icon name="edit" />
      </button>
    </span>
  );
}
