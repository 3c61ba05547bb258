import { EmptyState, host } from "@hermes/plugin-sdk";
import { type ChangeEvent, useRef, useState } from "react";
import type { Feature } from "../../generated/owner";
import { t } from "../../i18n";
import { MAX_IMPORT } from "../limits";
import { BOARD_PATH } from "./board-page";
import { FeatureRow } from "./feature-row";
import { Quiet } from "./parts";
import { usePlugin } from "./root";
import { Templates } from "./templates";

export function Features({ features }: { features: Feature[] }) {
  const [browsing, setBrowsing] = useState(false);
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
        <Quiet variant="secondary" aria-expanded={browsing} onClick={() => setBrowsing(!browsing)}>
          {t("Templates")}
        </Quiet>
        <Quiet variant="secondary" onClick={() => host.navigate(BOARD_PATH)}>
          {t("Board")}
        </Quiet>
        <Import />
      </div>
      {browsing && <Templates onAdded={() => setBrowsing(false)} />}
    </>
  );
}

function Import() {
  const { profile } = usePlugin();
  const picker = useRef<HTMLInputElement>(null);
  const [outcome, setOutcome] = useState("");
  const importFile = async ({ target }: ChangeEvent<HTMLInputElement>) => {
    const file = target.files?.[0];
    setOutcome("");
    if (!file) return;
    if (file.size > MAX_IMPORT) return profile.set({ refusal: t("That file is too large to be an exported feature.") });
    const document = await file.text();
    target.value = "";
    const feature = (await profile.act({ op: "import", document }))?.feature;
    if (feature) setOutcome(t("Imported “{title}”.", { title: feature.title }));
  };
  return (
    <>
      <Quiet variant="secondary" onClick={() => picker.current?.click()}>
        {t("Import…")}
      </Quiet>
      <input ref={picker} type="file" accept=".json" hidden onChange={importFile} />
      {outcome && <p role="status">{outcome}</p>}
    </>
  );
}
