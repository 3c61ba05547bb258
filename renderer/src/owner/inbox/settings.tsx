import { useState } from "preact/hooks";
import { useFormat } from "../../format";
import type { QuietHours } from "../../generated/store";
import { t } from "../../i18n";
import { Button, LinkButton } from "../../parts/button";
import { useOwner } from "../context";
import { useWatches, WatchList } from "./watches";

/** Stands beside the inbox, and decides what is said and when. */
export function InboxSettings({ changes }: { changes: number }) {
  const { overview, Notifications } = useOwner();
  const [watches, reload] = useWatches(true, changes);
  if (!watches) return null;
  const watched = overview.features.filter((feature) => watches.all.some((w) => w.feature_id === feature.feature_id));
  return (
    <div class="inbox-settings">
      {Notifications && <Notifications />}
      <QuietForm key={JSON.stringify(watches.quiet)} hours={watches.quiet} onChange={reload} />
      {watched.length > 0 && (
        <section>
          <h2>{t("Watches")}</h2>
          {watched.map(({ feature_id, title }) => (
            <div key={feature_id}>
              <h3 dir="auto">{title}</h3>
              <WatchList watches={watches.all.filter((w) => w.feature_id === feature_id)} onChange={reload} />
            </div>
          ))}
        </section>
      )}
    </div>
  );
}

function QuietForm({ hours, onChange }: { hours: QuietHours; onChange(): void }) {
  const { act, overview } = useOwner();
  const format = useFormat();
  const [typed, setTyped] = useState(hours.from ? hours : { from: "22:00", to: "07:00" });
  const save = (quiet: QuietHours) => act({ op: "quiet", inbox: { quiet } }).then(onChange);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    void save(typed);
  };
  const name = t("Quiet hours");
  const input = (label: string, value: string, change: (time: string) => Partial<QuietHours>) => (
    <input
      class="graft-input"
      type="time"
      required
      aria-label={`${name}: ${label}`}
      value={value}
      onInput={(event) => setTyped({ ...typed, ...change(event.currentTarget.value) })}
    />
  );
  const until = overview.inbox.quiet_until;
  return (
    <section>
      <h2>{name}</h2>
      <form class="feature-rename" onSubmit={submit}>
        {input(t("Start"), typed.from, (from) => ({ from }))}–{input(t("End"), typed.to, (to) => ({ to }))}
        {(typed.from !== hours.from || typed.to !== hours.to) && (
          <Button type="submit">{hours.from ? t("Save") : t("Turn on")}</Button>
        )}
        {hours.from && <LinkButton onClick={() => save({ from: "", to: "" })}>{t("Turn off")}</LinkButton>}
      </form>
      <p class="graft-muted">
        {until && <strong>{t("Quiet until {time}.", { time: format.time(until) })} </strong>}
        {t("Notices still come to the inbox, but notifications and channels wait. Times are in {zone}.", {
          zone: overview.connection.zone ?? "UTC",
        })}
      </p>
    </section>
  );
}
