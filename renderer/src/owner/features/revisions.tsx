import { useFormat } from "../../format";
import type { Feature } from "../../generated/owner";
import type { Revision } from "../../generated/store";
import { say, t } from "../../i18n";
import { Button } from "../../parts/button";
import { useOwner, useReply } from "../context";

/** A feature's history, newest first. Restoring adds a revision, so it loses nothing. */
export function Revisions({ feature }: { feature: Feature }) {
  const { go } = useOwner();
  const history = useReply({ op: "history", id: feature.feature_id }, String(feature.revision))?.history;
  return (
    <section class="owner-page">
      <header class="owner-page-heading">
        <h2>{t("Revisions of “{title}”", { title: feature.title })}</h2>
        <Button onClick={() => go({ section: "features" })}>{t("All features")}</Button>
      </header>
      <ol class="feature-list">
        {history?.map((revision) => (
          <RevisionRow key={revision.revision} feature={feature} revision={revision} />
        ))}
      </ol>
    </section>
  );
}

function RevisionRow({ feature, revision }: { feature: Feature; revision: Revision }) {
  const { act } = useOwner();
  const format = useFormat();
  const n = revision.revision;
  return (
    <li data-revision={n}>
      <div class="feature-about">
        <h3>{t("Revision {n}", { n })}</h3>
        <p class="owner-meta">
          <time dateTime={revision.saved}>{format.dateTime(revision.saved)}</time>
          {revision.note && <bdi>{t(revision.note)}</bdi>}
        </p>
        {revision.changes?.map((change) => (
          <p key={change} dir="auto">
            {change}
          </p>
        ))}
        {revision.warnings?.map((warning, index) => (
          <p key={index} class="graft-alert" data-tone="warning">
            {say(warning)}
          </p>
        ))}
        {revision.diff && <Diff diff={revision.diff} />}
      </div>
      {n === feature.revision ? (
        <span class="graft-state" data-tone="success">
          {t("Current")}
        </span>
      ) : (
        <Button
          aria-label={t("Restore revision {n}", { n })}
          onClick={() => act({ op: "restore", id: feature.feature_id, revision: n })}
        >
          {t("Restore")}
        </Button>
      )}
    </li>
  );
}

const lineTones: Record<string, string> = { "+": "success", "-": "danger" };
const lineTags: Record<string, "ins" | "del"> = { "+": "ins", "-": "del" };

export function Diff({ diff }: { diff: string }) {
  const [, , ...lines] = diff.trimEnd().split("\n"); // the first two only name the revisions
  return (
    <details>
      <summary>{t("Line by line")}</summary>
      <pre class="feature-diff" dir="ltr">
        {lines.map((line, index) => {
          const Line = lineTags[line.charAt(0)] ?? "span";
          return (
            <Line key={index} data-tone={lineTones[line.charAt(0)]}>
              {line.startsWith("@@") ? "⋯" : line}
            </Line>
          );
        })}
      </pre>
    </details>
  );
}
