import { type Style, useFormat } from "../format";
import { t } from "../i18n";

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
