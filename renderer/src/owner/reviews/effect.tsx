import "./effect.css";

import { useEffect, useState } from "preact/hooks";
import type { Review } from "../../generated/review";
import type { Effect } from "../../generated/view";
import { currentLanguage, plural, t } from "../../i18n";
import { useOwner } from "../context";

/** Ticking several changes in a row asks only once. */
const delayMs = 150;

/** What the ticked changes of a pending review would do to a feature: the one that they came from, or any other. */
export function ReviewEffect({ review, kept }: { review: Review; kept: number[] }) {
  const { client, overview } = useOwner();
  const [chosen, choose] = useState<string | undefined>(undefined);
  const [answer, setAnswer] = useState<{ to?: string; effect?: Effect; error?: string }>({});
  const question = JSON.stringify([chosen, kept]);
  useEffect(() => {
    let wanted = true;
    const ask = () =>
      client.call({ op: "effect", id: review.id, feature: chosen, items: kept, language: currentLanguage() }).then(
        ({ effect }) => wanted && setAnswer({ to: question, effect }),
        ({ message }: Error) => wanted && setAnswer({ to: question, error: message }),
      );
    const timer = setTimeout(ask, delayMs);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [question]);

  const { effect, error } = answer;
  const features = overview.features.filter(({ archived, trouble, app }) => !archived && !trouble && app !== "none");
  if (features.length === 0 && !effect) return null;
  const shown = chosen ?? effect?.feature ?? "";
  return (
    <section class="review-what-if" aria-busy={answer.to !== question}>
      <label>
        <strong>{t("Effect on")}</strong>
        <select class="graft-input" value={shown} onChange={({ currentTarget }) => choose(currentTarget.value)}>
          {!features.some(({ feature_id: id }) => id === shown) && (
            <option value={shown}>{effect?.title ?? t("Choose a feature…")}</option>
          )}
          {features.map(({ feature_id: id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </select>
      </label>
      {error && <p class="graft-muted">{error}</p>}
      {effect && <EffectParts effect={effect} />}
    </section>
  );
}

function EffectParts({ effect: { parts, notes } }: { effect: Effect }) {
  return (
    <>
      {parts.length === 0 && <p>{t("Nothing that it shows would change.")}</p>}
      {parts.map(({ title, lines, more }, i) => (
        <div key={i} class="review-what-if-part">
          {title && <h3 dir="auto">{title}</h3>}
          <ul>
            {lines.map(({ what, before, after }, j) => (
              <li key={j}>
                <bdi>{what}</bdi>
                <span>
                  {before && (
                    <del>
                      <bdi>{before}</bdi>
                    </del>
                  )}{" "}
                  <ins>
                    <bdi>{after}</bdi>
                  </ins>
                </span>
              </li>
            ))}
            {more && <li class="graft-muted">{plural(more, "and {n} more", "and {n} more")}</li>}
          </ul>
        </div>
      ))}
      <p class="graft-muted" dir="auto">
        {notes.join(" · ")}
      </p>
    </>
  );
}
