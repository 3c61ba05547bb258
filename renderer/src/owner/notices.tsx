import type { ComponentChildren } from "preact";
import { t } from "../i18n";
import { LinkButton } from "../parts/button";

/** What a section says while it has nothing to show. */
export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="owner-empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function ErrorNotice({ error, onClose }: { error: Error; onClose?(): void }) {
  return (
    <div class="owner-notice graft-alert" data-tone="danger" role="alert">
      <p dir="auto">{error.message}</p>
      {onClose && <LinkButton onClick={onClose}>{t("Dismiss")}</LinkButton>}
    </div>
  );
}
