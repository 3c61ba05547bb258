import { Checkbox } from "@hermes/plugin-sdk";
import { useId, useState } from "react";
import { idLabel } from "../../format/format";
import type { Request } from "../../generated/owner";
import type { Omission, Review } from "../../generated/review";
import { plural, say, t } from "../../i18n";
import { pendingIndexes, Ticks } from "../../owner/reviews/ticks";
import { cautions, headline, proposerText } from "../../owner/reviews/wording";
import { useStore } from "../store";
import { DecisionBar } from "./decision-bar";
import { Quiet, StateBadge, Time } from "./parts";
import { ReviewItem } from "./review-item";
import { usePlugin } from "./root";

/** One review, from proposal to receipt. No item is paged or folded: what can be confirmed is all here. */
export function ReviewPanel({ review }: { review: Review }) {
  const { profile } = usePlugin();
  const [ticks] = useState(() => new Ticks((request) => profile.act(request).finally(() => profile.refresh())));
  const [, redraw] = useState({});
  const [busy, setBusy] = useState(false);
  const keepAll = useId();
  const pending = pendingIndexes(review.items);
  const kept = ticks.kept(review);
  const tick = (items: number[], keep: boolean) => {
    ticks.set(review.id, items, keep);
    redraw({});
  };
  const choosing = review.total > 1 && review.state === "pending";
  const decide = async (decision: Omit<Request, "id">) => {
    setBusy(true);
    await profile.decide(review.id, decision);
    setBusy(false);
  };
  return (
    <article className="graft-review graft-stack" data-state={review.state}>
      <Heading review={review} />
      {choosing && <p className="graft-warning">{cautions(review.items).join(" ")}</p>}
      {review.caveats && <p className="graft-warning">{review.caveats.map(say).join(" ")}</p>}
      {review.omitted && <Omitted omitted={review.omitted} />}
      {choosing && (
        <div className="graft-row">
          <Checkbox
            id={keepAll}
            checked={kept.length === pending.length}
            onCheckedChange={(all) => tick(pending, all)}
          />
          <label htmlFor={keepAll}>{t("Keep all")}</label>
        </div>
      )}
      <ol className="graft-list">
        {review.items.map((item) => (
          <ReviewItem
            key={item.index}
            review={review}
            item={item}
            kept={kept.includes(item.index)}
            onKeep={(keep) => tick([item.index], keep)}
            onUndo={() => !busy && decide({ op: "undo", items: [item.index] })}
          />
        ))}
      </ol>
      <DecisionBar review={review} kept={kept} busy={busy} decide={decide} />
    </article>
  );
}

function Heading({ review }: { review: Review }) {
  const { profile } = usePlugin();
  const others = useStore(profile).overview?.open.filter(({ id }) => id !== review.id) ?? [];
  const [next] = others;
  return (
    <header className="graft-stack">
      <div className="graft-row graft-apart">
        <Quiet variant="secondary" onClick={() => profile.set({ reading: undefined })}>
          {t("Back")}
        </Quiet>
        {next && (
          <Quiet variant="secondary" onClick={() => profile.read(next.id)}>
            {plural(others.length, "{n} more review", "{n} more reviews")}
          </Quiet>
        )}
      </div>
      <div className="graft-row">
        <h2 className="graft-grow">{headline(review.total, review.items)}</h2>
        <StateBadge state={review.state} />
      </div>
      <p className="graft-muted">
        {proposerText(review)} · <Time value={review.created} zone={review.zone} />
        <br />
        <bdi>{review.account}</bdi> · <code>{review.id}</code>
      </p>
      {review.reason && (
        <figure className="graft-card">
          <figcaption className="graft-muted">{t("In the agent's own words, which Graft has not checked")}</figcaption>
          <blockquote dir="auto">{review.reason}</blockquote>
        </figure>
      )}
    </header>
  );
}

function Omitted({ omitted }: { omitted: Omission[] }) {
  return (
    <details className="graft-card" open={omitted.length <= 3}>
      <summary>
        {plural(omitted.length, "{n} proposed change was left out", "{n} proposed changes were left out")}
      </summary>
      {omitted.map(({ index, record, title, reason }) => (
        <p key={index}>
          <bdi>{`${idLabel(record)} ${title ?? ""}`}</bdi> <span className="graft-muted">{say(reason)}</span>
        </p>
      ))}
    </details>
  );
}
