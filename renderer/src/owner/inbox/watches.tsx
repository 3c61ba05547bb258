import "./inbox.css";

import { useState } from "preact/hooks";
import { useFormat } from "../../format";
import type { Watches } from "../../generated/owner";
import type { WatchSummary } from "../../generated/service";
import { currentLanguage, t } from "../../i18n";
import { LinkButton } from "../../parts/button";
import { useOwner, useReply } from "../context";

/** Every feature's watches, read again after a revision, a notice, a change that the caller counts, or reload(). */
export function useWatches(wanted: boolean, changes = 0): [Watches | undefined, () => void] {
  const { features, inbox } = useOwner().overview;
  const [reloads, setReloads] = useState(0);
  const stamp = JSON.stringify([
    changes,
    reloads,
    currentLanguage(),
    inbox.notices[0]?.id,
    features.map((f) => [f.feature_id, f.revision, f.archived]),
  ]);
  return [useReply(wanted ? { op: "watches" } : undefined, stamp)?.watches, () => setReloads((count) => count + 1)];
}

/** One feature's watches: when each speaks, and a way to mute it or, if the feature is another's, to subscribe to it. */
export function WatchList({ watches, onChange }: { watches: WatchSummary[]; onChange(): void }) {
  const { act } = useOwner();
  const format = useFormat();
  if (watches.length === 0) return null;
  return (
    <ul class="watch-list">
      {watches.map(
        ({ feature_id, watch, title, kind, schedule, next, muted, failing_since, shared_by, unsubscribed }) => {
          const muting = muted ? t("Unmute") : t("Mute");
          const subscribing = unsubscribed ? t("Subscribe") : t("Unsubscribe");
          const subscribes = shared_by && !muted;
          const toggle = subscribes ? subscribing : muting;
          const change = subscribes
            ? ({ op: "subscribe", on: unsubscribed } as const)
            : ({ op: "mute", on: !muted } as const);
          const silent = muted || unsubscribed;
          return (
            <li key={watch} data-watch={watch} data-muted={silent}>
              <bdi>{title}</bdi>
              <LinkButton
                aria-label={`${toggle}: ${title}`}
                onClick={() => act({ ...change, id: feature_id, inbox: { watch } }).then(onChange)}
              >
                {toggle}
              </LinkButton>
              <p class="owner-meta">
                {muted && <strong>{t("Muted")}</strong>}
                {kind === "rule" && <span>{t("Proposes a change")}</span>}
                <span>{schedule ?? t("As soon as it happens")}</span>
                {!silent && next?.[0] && <span>{t("Next: {time}", { time: format.dateTime(next[0]) })}</span>}
                {failing_since && (
                  <span class="watch-failing">
                    {t("Not working since {time}", { time: format.dateTime(failing_since) })}
                  </span>
                )}
              </p>
            </li>
          );
        },
      )}
    </ul>
  );
}
