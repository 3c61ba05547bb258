import { SegmentedControl } from "@hermes/plugin-sdk";
import { useState } from "react";
import { t } from "../../i18n";
import { stopSecondClick } from "../../owner/repeats";
import { useStore } from "../store";
import { Connection } from "./connection";
import { Features } from "./features";
import { History } from "./history";
import { Inbox } from "./inbox";
import { Notice } from "./parts";
import { RequestBox } from "./request-box";
import { ReviewPanel } from "./review-panel";
import { usePlugin } from "./root";

type Tab = "features" | "reviews" | "history";

export function Pane() {
  const { profile, locale } = usePlugin();
  const { overview, trouble, refusal, reading } = useStore(profile);
  const [tab, setTab] = useState<Tab>(overview?.open.length ? "reviews" : "features");
  const waiting = overview?.open.length ?? 0;
  const tabs: Array<{ id: Tab; label: string }> = [
    { id: "features", label: t("Features") },
    { id: "reviews", label: waiting > 0 ? `${t("Reviews")} · ${waiting.toLocaleString(locale)}` : t("Reviews") },
    { id: "history", label: t("History") },
  ];
  return (
    <section
      onClickCapture={stopSecondClick}
      className="graft-pane"
      aria-label="Graft"
      lang={locale}
      dir={locale.startsWith("ar") ? "rtl" : "ltr"}
    >
      {trouble && <Notice>{trouble}</Notice>}
      {refusal && !trouble && <Notice onClose={() => profile.set({ refusal: undefined })}>{refusal}</Notice>}
      {overview && (
        // Hidden, not removed: a review that arrives must not cost the owner what they were typing.
        <div className="graft-stack" hidden={Boolean(reading)}>
          <Connection connection={overview.connection} />
          <RequestBox />
          <SegmentedControl<Tab> options={tabs} value={tab} onChange={setTab} />
          {tab === "features" && <Features overview={overview} />}
          {tab === "reviews" && <Inbox overview={overview} />}
          {tab === "history" && <History shown={!reading} />}
        </div>
      )}
      {reading && <ReviewPanel key={reading.id} review={reading} />}
    </section>
  );
}
