import { t } from "../i18n";
import { isRef } from "./draft";

export function valueText(value: unknown, _kind: string): string {
  if (value === null || value === undefined) return t("None");
  return isRef(value) ? value.name : String(value);
}
