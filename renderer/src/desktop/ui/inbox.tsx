import { EmptyState, SegmentedControl } from "@hermes/plugin-sdk";
import type { Overview } from "../../generated/owner";
import { t } from "../../i18n";
import { waits } from "../../owner/reviews/decisions";
import { ReviewList } from "./review-list";
import { usePlugin } from "./root";

export function Inbox({ overview: { open, wait } }: { overview: Overview }) {
  const { profile, locale } = usePlugin();
  const options = waits.map((seconds) => ({
    id: String(seconds),
    label: seconds === 0 ? t("None") : seconds.toLocaleString(locale, { style: "unit", unit: "second" }),
  }));
  const setWait = (seconds: string) => profile.act({ op: "set_wait", seconds: Number(seconds) });
  return (
    <>
      {open.length > 0 ? (
        <ReviewList reviews={open} />
      ) : (
        <EmptyState
          title={t("Nothing awaits you")}
          description={t(
            "Changes proposed in a feature or by the agent appear here. Nothing is written until you confirm.",
          )}
        />
      )}
      <p className="graft-muted">{t("Time to cancel after confirming")}</p>
      <SegmentedControl options={options} value={String(wait)} onChange={setWait} />
    </>
  );
}
