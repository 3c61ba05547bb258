import { idLabel } from "../../format";
import { LinkButton } from "../../parts/button";
import "./item-list.css";

import type { ComponentChildren } from "preact";
import { StateChip } from "../../editing/state-chip";
import { useFormat } from "../../format";
import type { Edit, Item, Review, Subject } from "../../generated/review";
import { t } from "../../i18n";
import { movedLink } from "../../parts/link";
import { Diff } from "./diff";
import { Altering, FileButton } from "./item-tools";
import type { OpenReview } from "./use-review";
import { pendingIndexes } from "./use-review";
import { outcomesOf, valueText, warningsOf } from "./wording";

interface Props extends Pick<OpenReview, "busy" | "decide"> {
  review: Review;
  kept: number[];
  onTick(items: number[], keep: boolean): void;
  /** The index of the item whose values are being altered. */
  altering: number | undefined;
  onAlter(index: number | undefined): void;
}

/** Every item of a review, never paged or folded: what can be confirmed is all on the page. */
export function ItemList({ review, kept, onTick, altering, onAlter, busy, decide }: Props) {
  const { items, zone } = review;
  const many = items.length > 1;
  const choosing = many && review.next.includes("confirm");
  const pending = pendingIndexes(items);
  const someKept = kept.length > 0 && kept.length < pending.length;

  return (
    <>
      {choosing && (
        <label class="review-keep-all">
          <input
            type="checkbox"
            checked={kept.length === pending.length}
            ref={(box) => void (box && Object.assign(box, { indeterminate: someKept }))}
            onChange={(event) => onTick(pending, event.currentTarget.checked)}
          />
          {t("Keep all")}
        </label>
      )}
      <ol class="review-items">
        {items.map((item) => (
          <li key={item.index} data-dropped={choosing && item.state === "pending" && !kept.includes(item.index)}>
            {choosing && (
              <input
                type="checkbox"
                aria-label={t("Keep: {action}, {title}", { action: t(item.label), title: item.subject.title })}
                disabled={item.state !== "pending"}
                checked={kept.includes(item.index)}
                onChange={(event) => onTick([item.index], event.currentTarget.checked)}
              />
            )}
            <ItemBody item={item} zone={zone}>
              {item.file && <FileButton review={review} item={item} />}
              {altering === item.index && <Altering review={review} item={item} onClose={() => onAlter(undefined)} />}
            </ItemBody>
            {item.can_alter && altering !== item.index && (
              <div class="review-item-alter">
                <LinkButton
                  aria-label={t("Alter: {action}, {title}", { action: t(item.label), title: item.subject.title })}
                  onClick={() => onAlter(item.index)}
                >
                  {t("Alter")}
                </LinkButton>
              </div>
            )}
            {many && item.state !== "pending" && (
              <div class="review-item-end">
                <StateChip state={item.state} />
                {item.can_undo && (
                  <LinkButton
                    aria-label={t("Undo: {action}, {title}", { action: t(item.label), title: item.subject.title })}
                    disabled={busy}
                    onClick={() => decide({ op: "undo", items: [item.index] })}
                  >
                    {t("Undo")}
                  </LinkButton>
                )}
              </div>
            )}
          </li>
        ))}
      </ol>
    </>
  );
}

/** One change with its values before and after, and what became of it. */
export function ItemBody({ item, zone, children }: { item: Item; zone: string; children?: ComponentChildren }) {
  return (
    <div class="review-item">
      <p class="review-subject">
        <SubjectLink subject={item.subject} />
        <span class="owner-meta">
          {item.subject.within && <bdi>{item.subject.within}</bdi>}
          <span>{t(item.label)}</span>
        </span>
      </p>
      <Edits edits={item.edits} zone={zone} />
      {warningsOf(item).map((warning) => (
        <p key={warning} class="review-warning">
          {warning}
        </p>
      ))}
      {outcomesOf(item).map((outcome) => (
        <p key={outcome} class="graft-muted">
          {outcome}
        </p>
      ))}
      {item.changed && <Edits edits={item.changed} zone={zone} />}
      {item.made && (
        <p class="graft-muted">
          {t("Created:")} <SubjectLink subject={item.made} />
        </p>
      )}
      {item.others && (
        <>
          <p class="graft-muted">{t("These changed at the same time, perhaps by an automatic action:")}</p>
          <Edits edits={item.others} zone={zone} />
        </>
      )}
      {children}
    </div>
  );
}

function SubjectLink({ subject: { id, title, url } }: { subject: Subject }) {
  return (
    <a href={url && /^https?:\/\//.test(url) ? movedLink(url) : undefined} target="_blank" rel="noopener noreferrer">
      <bdi class="review-number">{idLabel(id)}</bdi> <bdi>{title}</bdi>
    </a>
  );
}

function Edits({ edits, zone }: { edits: Edit[]; zone: string }) {
  const { locale } = useFormat();
  return (
    <dl class="review-edits">
      {edits.map(({ field, key, label, before, after, diff }, i) => (
        <div key={`${field}${key}${i}`}>
          <dt>
            {t(label)} {key && <bdi>{key}</bdi>}
          </dt>
          {diff ? (
            <dd>
              <Diff lines={diff} />
            </dd>
          ) : (
            <dd>
              <del dir="auto" data-tone={before.kind === "none" ? "muted" : "danger"} data-kind={before.kind}>
                {valueText(before, locale, zone)}
              </del>
              <span class="graft-muted graft-mirrored" role="img" aria-label={t("becomes")}>
                →
              </span>
              <ins dir="auto" data-tone="success" data-kind={after.kind}>
                {valueText(after, locale, zone)}
              </ins>
            </dd>
          )}
        </div>
      ))}
    </dl>
  );
}
