import { useEffect, useState } from "preact/hooks";
import { grouped, MOST_UNSEARCHED } from "../../finding/groups";
import { onSwitcherKey, SWITCHER_KEY, Switcher } from "../../finding/switcher";
import type { Feature } from "../../generated/owner";
import { t } from "../../i18n";
import { Button } from "../../parts/button";
import { useOwner } from "../context";

/** The board's features, in their groups, and the switcher. */
export function FeatureTabs({ features, current }: { features: Feature[]; current: string }) {
  const { go, overview } = useOwner();
  const [finding, setFinding] = useState(false);
  useEffect(() => onSwitcherKey(() => setFinding(true)), []);
  // One template may have been added for each app.
  const titleOf = ({ title, app }: Feature) => {
    const isTwin = features.some((other) => other.title === title && other.app !== app);
    const connection = overview.connections.find(({ name }) => name === app);
    return isTwin && connection ? `${title} · ${connection.app}` : title;
  };
  const choices = features.map((feature) => ({
    ...feature,
    title: titleOf(feature),
    open: () => go({ section: "board", id: feature.feature_id }),
  }));
  return (
    <nav class="board-features graft-on-screen" aria-label={t("Features")}>
      <div class="board-groups">
        {grouped(choices).map(([heading, members]) => (
          <fieldset key={heading} class="board-group" aria-label={heading || undefined}>
            {heading && <bdi aria-hidden="true">{heading}</bdi>}
            <div class="board-tabs">
              {members.map(({ feature_id, title, open }) => (
                <button
                  key={feature_id}
                  type="button"
                  aria-current={feature_id === current ? "page" : undefined}
                  onClick={open}
                >
                  <bdi>{title}</bdi>
                </button>
              ))}
            </div>
          </fieldset>
        ))}
      </div>
      {features.length > MOST_UNSEARCHED && (
        <Button aria-keyshortcuts={SWITCHER_KEY} onClick={() => setFinding(true)}>
          {t("Find a feature")} <kbd>{SWITCHER_KEY}</kbd>
        </Button>
      )}
      {finding && <Switcher choices={choices} onClose={() => setFinding(false)} />}
    </nav>
  );
}
