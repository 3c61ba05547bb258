import { Checkbox } from "@hermes/plugin-sdk";
import { idLabel } from "../../format/format";
import type { Edit, Item, Review } from "../../generated/review";
import { t } from "../../i18n";
import { undoesAlone } from "../../owner/reviews/decisions";
import { outcomesOf, valueText, warningsOf } from "../../owner/reviews/wording";
import { Quiet, StateBadge } from "./parts";
import { usePlugin } from "./root";

interface Props {
  review: Review;
  item: Item;
  kept: boolean;
  onKeep(keep: boolean): void;
  onUndo(): void;
}

export function ReviewItem({ review, item, kept, onKeep, onUndo }: Props) {
  const { subject, state } = item;
  const many = review.total > 1;
  const naming = { action: t(item.label), title: subject.title };
  return (
    <li className="graft-item" data-dropped={state === "pending" && !kept}>
      {many && state === "pending" && (
        <Checkbox aria-label={t("Keep: {action}, {title}", naming)} checked={kept} onCheckedChange={onKeep} />
      )}
      <div className="graft-grow">
        <strong>
          <bdi>{idLabel(subject.id)}</bdi> <bdi>{subject.title}</bdi>
        </strong>
        <p className="graft-muted">{[subject.within, t(item.label)].filter(Boolean).join(" · ")}</p>
        <Edits edits={item.edits} zone={review.zone} />
        {warningsOf(item).map((warning) => (
          <p key={warning} className="graft-warning">
            {warning}
          </p>
        ))}
        <Receipt item={item} zone={review.zone} />
        {many && state !== "pending" && (
          <div className="graft-row graft-apart">
            <StateBadge state={state} />
            {undoesAlone(review, item) && (
              <Quiet variant="secondary" aria-label={t("Undo: {action}, {title}", naming)} onClick={onUndo}>
                {t("Undo")}
              </Quiet>
            )}
          </div>
        )}
      </div>
    </li>
  );
}

function Receipt({ item, zone }: { item: Item; zone: string }) {
  const { changed, made, others } = item;
  return (
    <>
      {outcomesOf(item).map((outcome) => (
        <p key={outcome}>{outcome}</p>
      ))}
      {changed && <Edits edits={changed} zone={zone} />}
      {made && (
        <p>
          {t("Created:")} <bdi>{`${idLabel(made.id)} ${made.title}`}</bdi>
        </p>
      )}
      {others && <p>{t("These changed at the same time, perhaps by an automatic action:")}</p>}
      {others && <Edits edits={others} zone={zone} />}
    </>
  );
}

function Edits({ edits, zone }: { edits: Edit[]; zone: string }) {
  const { locale } = usePlugin();
  return (
    <dl className="graft-edits">
      {edits.map(({ field, key, label, before, after }) => (
        <div key={field + key}>
          <dt className="graft-muted">
            {t(label)} {key && <bdi>{key}</bdi>}
          </dt>
          <dd>
            <del dir="auto">{valueText(before, locale, zone)}</del>
            <span className="graft-arrow" role="img" aria-label={t("becomes")}>
              →
            </span>
            <ins dir="auto">{valueText(after, locale, zone)}</ins>
          </dd>
        </div>
      ))}
    </dl>
  );
}
