import { type Style, useFormat } from "../format";
import { t } from "../i18n";

/** A value that the app does not hold yet. */
export function DraftedValue({ value, style }: { value: unknown; style: Style }) {
  return (
    <ins class="graft-drafted">
      <bdi>{useFormat().value(value, style) || t("None")}</bdi>
    </ins>
  );
}
