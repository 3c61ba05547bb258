import type { ComponentChildren } from "preact";
import type { Problem } from "../generated/blueprint";
import { t } from "../i18n";
import { Refusal } from "./desk";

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
  const problems = error instanceof Refusal ? (error.problems ?? []) : [];
  return (
    <div class="owner-notice graft-alert" data-tone="danger" role="alert">
      {problems.length > 0 ? <Problems problems={problems} /> : <p dir="auto">{error.message}</p>}
      {onClose && (
        <button type="button" class="graft-link-button" onClick={onClose}>
          {t("Dismiss")}
        </button>
      )}
    </div>
  );
}

function Problems({ problems }: { problems: Problem[] }) {
  return (
    <ul class="owner-problems" dir="auto">
      {problems.map(({ path, message, hint }) => (
        <li key={path + message}>
          {message}
          {hint && ` (${hint})`} {path && <code>{path}</code>}
        </li>
      ))}
    </ul>
  );
}
