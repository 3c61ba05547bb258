import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { t } from "../i18n";

const FOLD_FROM_CHARACTERS = 400;
const FOLD_FROM_LINES = 10;

export function isLong(value: unknown): boolean {
  return (
    typeof value === "string" && (value.length > FOLD_FROM_CHARACTERS || value.split("\n").length > FOLD_FROM_LINES)
  );
}

/** Shows the start of a long text, so that one description does not push the other rows out of view. */
export function Folded({ children }: { children: ComponentChildren }) {
  const [open, setOpen] = useState(false);
  return (
    <div class="graft-folded">
      <div>{children}</div>
      <button type="button" class="graft-plain" aria-expanded={open} onClick={() => setOpen(!open)}>
        {open ? t("Show less") : t("Show more")}
      </button>
    </div>
  );
}
