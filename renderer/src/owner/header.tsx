import { useIsWarnedOf } from "../feature/notices";
import { t } from "../i18n";
import { useOwner } from "./context";
import type { Section } from "./route";

export const sectionTitles: Record<Section, () => string> = {
  reviews: () => t("Reviews"),
  history: () => t("History"),
  board: () => t("Board"),
  features: () => t("Features"),
  templates: () => t("Templates"),
  done: () => t("Done columns"),
  channels: () => t("Channels"),
};

export function Header({ sections, current }: { sections: Section[]; current: Section }) {
  const { overview, go } = useOwner();
  return (
    <header class="owner-header">
      <h1>
        <svg viewBox="0 0 24 24" width="22" height="22" aria-hidden="true">
          <path d="M8 22V3M8 16c0-5 10-3 10-10" />
        </svg>
        Graft
      </h1>
      <nav aria-label={t("Sections")}>
        {sections.map((section) => (
          <button
            key={section}
            type="button"
            aria-current={section === current ? "page" : undefined}
            onClick={() => go({ section })}
          >
            {sectionTitles[section]()}
            {section === "reviews" && (
              <span class="owner-count" data-any={overview.open.length > 0} aria-live="polite">
                {overview.open.length}
              </span>
            )}
          </button>
        ))}
      </nav>
      <Connection />
    </header>
  );
}

function Connection() {
  const { app, connected, account, link, sample, trouble } = useOwner().overview.connection;
  const isWarnedOf = useIsWarnedOf(trouble);
  const name = connected ? (sample ? t("Sample data") : account) : t("No app connected");
  return (
    <div class="owner-connection" data-trouble={connected && Boolean(trouble)}>
      <bdi title={trouble ?? name}>{(connected && !isWarnedOf && trouble) || name}</bdi>
      {connected && link && (
        <a href={link} target="_blank" rel="noopener">
          {t("Open {app}", { app })}
        </a>
      )}
    </div>
  );
}
