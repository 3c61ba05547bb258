import { useState } from "preact/hooks";
import { currentLanguage, plural, t } from "../../i18n";
import { Button } from "../../parts/button";
import { useOwner, useReply } from "../context";
import { Empty } from "../notices";
import { ReviewList } from "./review-list";
import { ReviewPanel } from "./review-panel";

/** How long typing must pause before the history is searched. */
const typingPauseMs = 250;

/** Every review that has ended, newest first. It is read again whenever any review moves on. */
export function History({ id }: { id?: string }) {
  const { overview } = useOwner();
  const [search, setSearch] = useState("");
  const [offsets, setOffsets] = useState<number[]>([]);
  const offset = offsets.at(-1) ?? 0;
  const listing = useReply(
    { op: "reviews", search, offset, language: currentLanguage() },
    overview.stamp,
    search ? typingPauseMs : 0,
  )?.reviews;
  const none = search ? t("No review matches") : t("No reviews yet");
  const next = offset + (listing?.reviews.length ?? 0);
  return (
    <div class="owner-split">
      <section class="owner-side" aria-label={t("History")}>
        <input
          type="search"
          class="graft-input"
          aria-label={t("Search the history")}
          placeholder={t("Search the history")}
          value={search}
          onInput={(event) => {
            setSearch(event.currentTarget.value);
            setOffsets([]);
          }}
        />
        <ReviewList reviews={listing?.reviews ?? []} section="history" current={id} />
        {listing && (
          <div class="review-pages">
            <span role="status">{listing.total > 0 ? plural(listing.total, "{n} review", "{n} reviews") : none}</span>
            {offset > 0 && <Button onClick={() => setOffsets(offsets.slice(0, -1))}>{t("Newer")}</Button>}
            {next < listing.total && <Button onClick={() => setOffsets([...offsets, next])}>{t("Older")}</Button>}
          </div>
        )}
      </section>
      {id ? (
        <ReviewPanel key={id} id={id} />
      ) : (
        <Empty title={t("Receipts")}>
          <p>{t("Every review is kept with what became of it. Choose one to read its receipt or undo it.")}</p>
        </Empty>
      )}
    </div>
  );
}
