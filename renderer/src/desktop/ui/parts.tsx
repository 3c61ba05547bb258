import { Badge, type BadgeVariant, Button } from "@hermes/plugin-sdk";
import type { ComponentProps, ReactNode } from "react";
import { states } from "../../editing/states";
import { createDates } from "../../format/dates";
import { t } from "../../i18n";
import { usePlugin } from "./root";

export function Notice({ children, onClose }: { children: ReactNode; onClose?(): void }) {
  return (
    <div className="graft-notice" role="alert">
      <p>{children}</p>
      {onClose && <Quiet onClick={onClose}>{t("Close")}</Quiet>}
    </div>
  );
}

/** A small button for a lesser action. */
export function Quiet(props: ComponentProps<typeof Button>) {
  return <Button type="button" variant="ghost" size="xs" {...props} />;
}

const variants: Record<string, BadgeVariant> = { warning: "warn", danger: "destructive", muted: "muted" };

export function StateBadge({ state }: { state: string }) {
  const known = states[state];
  return (
    <Badge variant={variants[known?.tone ?? "muted"] ?? "default"} data-state={state}>
      {known?.label() ?? state}
    </Badge>
  );
}

export function Time({ value, zone }: { value: string; zone?: string }) {
  const { locale } = usePlugin();
  const text = createDates(locale, zone, Date.now()).dateTime(value);
  return <time dateTime={value}>{text}</time>;
}
