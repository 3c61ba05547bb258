import { EmptyState, Input } from "@hermes/plugin-sdk";
import { useEffect, useState } from "react";
import type { Listing } from "../../generated/review";
import { t } from "../../i18n";
import { SEARCH_PAUSE_MS } from "../limits";
import { useStore } from "../store";
import { Quiet } from "./parts";
import { ReviewList } from "./review-list";
import { usePlugin } from "./root";

/** While it is shown, it is read again whenever any review moves on. */
export function History({ shown }: { shown: boolean }) {
  const { profile, locale } = usePlugin();
  const [{ search, offsets }, setQuery] = useState({ search: "", offsets: [0] });
  const [listing, setListing] = useState<Listing>();
  const stamp = useStore(profile).overview?.stamp;
  const offset = offsets.at(-1) ?? 0;

  useEffect(() => {
    if (!shown) return;
    let wanted = true;
    const load = async () => {
      const reply = await profile.act({ op: "reviews", search, offset, language: locale });
      if (wanted) setListing(reply?.reviews);
    };
    const timer = setTimeout(load, search ? SEARCH_PAUSE_MS : 0);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [profile, locale, search, offset, shown, stamp]);

  const next = offset + (listing?.reviews.length ?? 0);
  return (
    <>
      <Input
        type="search"
        aria-label={t("Search the history")}
        placeholder={t("Search the history")}
        value={search}
        onChange={(event) => setQuery({ search: event.target.value, offsets: [0] })}
      />
      {listing?.total === 0 && <EmptyState title={search ? t("No review matches") : t("No reviews yet")} />}
      {listing && <ReviewList reviews={listing.reviews} />}
      <div className="graft-row">
        {offset > 0 && <Quiet onClick={() => setQuery({ search, offsets: offsets.slice(0, -1) })}>{t("Newer")}</Quiet>}
        {next < (listing?.total ?? 0) && (
          <Quiet onClick={() => setQuery({ search, offsets: [...offsets, next] })}>{t("Older")}</Quiet>
        )}
      </div>
    </>
  );
}
