import { EmptyState, host } from "@hermes/plugin-sdk";
import { useState } from "react";
import type { Feature, Overview } from "../../generated/owner";
import { t } from "../../i18n";
import { BOARD_PATH } from "./board-page";
import { DoneColumns } from "./done-columns";
import { FeatureRow } from "./feature-row";
import { Importer } from "./importer";
import { Quiet } from "./parts";
import { Templates } from "./templates";

export function Features({ overview: { features, connection } }: { overview: Overview }) {
  const [open, setOpen] = useState<"templates" | "done">();
  const opens = (wanted: typeof open) => ({
    "aria-expanded": open === wanted,
    onClick: () => setOpen(open === wanted ? undefined : wanted),
  });
  const current = features.filter(({ archived }) => !archived);
  const archived = features.filter(({ archived }) => archived);
  const rows = (group: Feature[]) => (
    <ul className="graft-list">
      {group.map((feature) => (
        <FeatureRow key={feature.feature_id} feature={feature} order={group.map(({ feature_id }) => feature_id)} />
      ))}
    </ul>
  );
  return (
    <>
      {current.length === 0 && (
        <EmptyState title={t("No features yet")} description={t("Ask your agent for one, or start from a template.")} />
      )}
      {rows(current)}
      {archived.length > 0 && (
        <details>
          <summary className="graft-muted">{t("Archived ({n})", { n: archived.length })}</summary>
          {rows(archived)}
        </details>
      )}
      <div className="graft-row">
        <Quiet variant="secondary" {...opens("templates")}>
          {t("Templates")}
        </Quiet>
        <Quiet variant="secondary" onClick={() => host.navigate(BOARD_PATH)}>
          {t("Board")}
        </Quiet>
        {connection.connected && (
          <Quiet variant="secondary" {...opens("done")}>
            {t("Done columns")}
          </Quiet>
        )}
        <Importer />
      </div>
      {open === "templates" && <Templates features={current} onAdded={() => setOpen(undefined)} />}
      {open === "done" && <DoneColumns />}
    </>
  );
}
