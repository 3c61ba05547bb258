import type { ComponentChildren } from "preact";
import { type Style, useFormat } from "../format";
import type { Field, Mark, Row, Widget } from "../generated/view";
import { labelOf, t } from "../i18n";
import { Icon, ToolButton } from "../parts";
import { useSession } from "./provider";
import { editorOf } from "./use-editing";

interface Props {
  widget: Widget;
  field: Field;
  row: Row;
  mark: Mark | undefined;
  children: ComponentChildren;
}

/** A value that can be changed in place. */
export function EditableCell({ widget, field, row, mark, children }: Props) {
  const session = useSession();
  const action = editorOf(widget, mark, field.name);
  if (!session || !mark || !action) return <>{children}</>;
  return (
    <span class="graft-editable">
      {children}
      <ToolButton
        class="graft-edit"
        aria-label={t("Edit {field} of {name}", { field: labelOf(field), name: mark.name ?? mark.key })}
        aria-haspopup="dialog"
        onClick={({ currentTarget }) => session.begin({ widget, rows: [mark], row, anchor: currentTarget }, action)}
      >
        <Icon name="edit" />
      </ToolButton>
    </span>
  );
}

/** A value that the app does not hold yet. */
export function DraftedValue({ value, style }: { value: unknown; style: Style }) {
  const format = useFormat();
  // A field's format may round, and this must read as it was typed.
  const text =
    typeof value === "number"
      ? value.toLocaleString(format.locale, { maximumFractionDigits: 20 })
      : format.value(value, style);
  return (
    <ins class="graft-drafted">
      <bdi>{text || t("None")}</bdi>
    </ins>
  );
}
