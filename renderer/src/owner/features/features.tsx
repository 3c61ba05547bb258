import { t } from "../../i18n";
import { PrimaryButton } from "../../parts/button";
import { useOwner } from "../context";
import { Empty } from "../notices";
import { FeatureRow } from "./feature-row";
import { Importer } from "./importer";
import { Revisions } from "./revisions";
import "./features.css";

/** The saved features, or the revisions of one. */
export function Features({ id }: { id?: string }) {
  const { overview, go } = useOwner();
  const open = overview.features.find(({ feature_id }) => feature_id === id);
  if (open) return <Revisions key={id} feature={open} />;

  const current = overview.features.filter(({ archived }) => !archived);
  const archived = overview.features.filter(({ archived }) => archived);
  return (
    <section class="owner-page">
      <Importer heading={<h2>{t("Features")}</h2>} />
      {current.length === 0 && (
        <Empty title={t("No features yet")}>
          <p>{t("Ask your agent for one, or start from a template.")}</p>
          <PrimaryButton onClick={() => go({ section: "templates" })}>{t("Browse the templates")}</PrimaryButton>
        </Empty>
      )}
      <ul class="feature-list">
        {current.map((feature) => (
          <FeatureRow key={feature.feature_id} feature={feature} among={current} />
        ))}
      </ul>
      {archived.length > 0 && (
        <details class="feature-archive">
          <summary>{t("Archived ({n})", { n: archived.length })}</summary>
          <ul class="feature-list">
            {archived.map((feature) => (
              <FeatureRow key={feature.feature_id} feature={feature} among={[]} />
            ))}
          </ul>
        </details>
      )}
    </section>
  );
}
