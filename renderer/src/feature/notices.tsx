import { useLayoutEffect, useState } from "preact/hooks";
import { useFormat } from "../format";
import type { Progress, Unreadable, View } from "../generated/view";
import { plural, say, t } from "../i18n";

const GAPS_LISTED = 3;

/** Says what could not be read, or is still being read. Mere age is in the header, so that a refresh moves nothing. */
export function Notices({ view, standalone }: { view: View; standalone?: boolean }) {
  const format = useFormat();
  const { trouble, gaps = [], unreadable = [], progress } = view;
  const { backwards = 0, undated = 0 } = view.dropped ?? {};
  // A report or a printout cannot leave the warning to another feature on the screen.
  const outage = useOutage(standalone ? undefined : trouble, view.as_of);
  const { isFirst, oldest } = standalone ? { isFirst: !!trouble, oldest: view.as_of } : outage;
  const reasons = gaps.map(({ name, reason }) => (
    <li key={name}>
      <bdi>{name}</bdi>: {reason}
    </li>
  ));
  return (
    <div class="graft-notices">
      <div role="status">
        {isFirst && (
          <p class="graft-alert" data-tone={oldest ? "warning" : "danger"}>
            <strong>
              {oldest
                ? t("Could not refresh. This is the data from {time}.", { time: format.dateTime(oldest) })
                : t("Could not read the data.")}
            </strong>{" "}
            <span class="graft-sentence" dir="auto">
              {trouble}
            </span>
          </p>
        )}
        {gaps.length > 0 && (
          <details class="graft-alert" data-tone="warning" open={gaps.length <= GAPS_LISTED}>
            <summary>
              {plural(
                gaps.length,
                "{n} part could not be read, and the figures leave it out.",
                "{n} parts could not be read, and the figures leave them out.",
              )}
            </summary>
            <ul>{reasons}</ul>
          </details>
        )}
        {unreadable.map((values) => (
          <UnreadableValues key={`${values.field} ${values.kind}`} {...values} />
        ))}
        {view.little_history && (
          <p class="graft-alert" data-tone="info">
            {say(view.little_history)}
          </p>
        )}
        {backwards > 0 && (
          <p class="graft-alert" data-tone="warning">
            {plural(
              backwards,
              "{n} row ends before it starts, and the figures leave it out.",
              "{n} rows end before they start, and the figures leave them out.",
            )}
          </p>
        )}
        {undated > 0 && (
          <p class="graft-alert" data-tone="warning">
            {plural(
              undated,
              "{n} row has no start or no end, and the figures leave it out.",
              "{n} rows have no start or no end, and the figures leave them out.",
            )}
          </p>
        )}
      </div>
      {progress && !trouble && <Reading progress={progress} />}
    </div>
  );
}

function UnreadableValues({ field, kind, count, examples }: Unreadable) {
  const sentence =
    kind === "date"
      ? plural(
          count,
          "{n} value of {field} could not be read as a date and counts as empty.",
          "{n} values of {field} could not be read as dates and count as empty.",
          { field },
        )
      : plural(
          count,
          "{n} value of {field} could not be read as a number and counts as empty.",
          "{n} values of {field} could not be read as numbers and count as empty.",
          { field },
        );
  return (
    <details class="graft-alert" data-tone="warning">
      <summary>{sentence}</summary>
      <ul>
        {examples.map((example) => (
          <li key={example}>
            <bdi>{example}</bdi>
          </li>
        ))}
      </ul>
    </details>
  );
}

function Reading({ progress: { done, total, seconds_left } }: { progress: Progress }) {
  const format = useFormat();
  return (
    <label class="graft-alert graft-reading" data-tone="info">
      {t("Reading the data…")}
      <progress value={done} max={Math.max(total, 1)} />
      {seconds_left > 0 && t("about {time} left", { time: format.number(seconds_left, "duration") })}
    </label>
  );
}

interface Affected {
  trouble: string;
  asOf?: string | null;
}

/** The features on screen that cannot be refreshed, in the order in which they came to say so. */
const affected = new Map<object, Affected>();
const listeners = new Set<() => void>();

/**
 * Lets a page warn of an outage once, however many features it stops.
 * The first of them warns for all, and so gives the time of the oldest data among them.
 */
export function useOutage(trouble: string | undefined, asOf?: string | null): { isFirst: boolean; oldest?: string } {
  const [self] = useState({});
  const all = useAffected(trouble);
  useLayoutEffect(() => record(self, trouble ? { trouble, asOf } : undefined), [trouble, asOf]);
  useLayoutEffect(() => () => record(self, undefined), []);
  const times = all.flatMap(([, other]) => other.asOf ?? []);
  return { isFirst: all[0]?.[0] === self, oldest: times.sort((a, b) => Date.parse(a) - Date.parse(b))[0] };
}

/** Says whether a feature on screen warns of this trouble, so that the page around it need not. */
export function useIsWarnedOf(trouble: string | undefined): boolean {
  return useAffected(trouble).length > 0;
}

function useAffected(trouble: string | undefined): Array<[object, Affected]> {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const listener = () => redraw({});
    if (trouble) listeners.add(listener);
    return () => listeners.delete(listener);
  }, [trouble]);
  return [...affected].filter(([, other]) => other.trouble === trouble);
}

function record(self: object, feature: Affected | undefined): void {
  if (feature) affected.set(self, feature);
  else affected.delete(self);
  for (const listener of listeners) listener();
}
