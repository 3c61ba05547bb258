import "./changed.css";

import type { ComponentChildren } from "preact";
import { type Style, useFormat } from "../format";
import type { Row } from "../generated/view";
import { t } from "../i18n";

interface Props {
  /** The present values of whatever a draft changes, as in a mark. */
  was: Row | undefined;
  field: Style & { name: string };
  children: ComponentChildren;
}

/** A longer value is not repeated beside the new one. */
const MAX_REPEATED_CHARACTERS = 60;

/** A value, which follows the present one where a draft changes it. */
export function Changed({ was, field, children }: Props) {
  const format = useFormat();
  if (!isChanged(was, field.name)) return <>{children}</>;
  const present = format.value(was[field.name], field) || "–";
  return (
    <span class="graft-changed">
      {present.length <= MAX_REPEATED_CHARACTERS && (
        <del class="graft-was">
          <span class="graft-unseen">{t("At present:")} </span>
          <bdi>{present}</bdi>
          <span class="graft-unseen"> {t("With the draft:")}</span>
        </del>
      )}{" "}
      <ins class="graft-drafted">{children}</ins>
    </span>
  );
}

export function isChanged(was: Row | undefined, name: string): was is Row {
  return was !== undefined && Object.hasOwn(was, name);
}

/** By how much a draft changes a number, with its sign. */
export function Delta({ now, was, format: style }: { now: unknown; was: unknown; format?: string }) {
  const format = useFormat();
  if (typeof now !== "number" || typeof was !== "number" || now === was) return null;
  return (
    <ins class="graft-delta" title={`${t("At present:")} ${format.number(was, style)}`}>
      <bdi dir="ltr">{`${now > was ? "+" : "−"}${format.number(Math.abs(now - was), style)}`}</bdi>
    </ins>
  );
}
