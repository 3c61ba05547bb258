import { Badge } from "@hermes/plugin-sdk";
import type { Feature } from "../../generated/owner";
import { say, t } from "../../i18n";
import { Quiet, Time } from "./parts";
import { usePlugin } from "./root";
import { useReply } from "./use-reply";

export function Revisions({ feature: { feature_id: id, revision: current } }: { feature: Feature }) {
  const { profile } = usePlugin();
  const history = useReply("history", id)?.history ?? [];
  return (
    <ol className="graft-stack">
      {history.map(({ revision, note, saved, changes, diff, warnings }) => (
        <li key={revision} className="graft-card">
          <div className="graft-row">
            <strong className="graft-grow">{t("Revision {n}", { n: revision })}</strong>
            {revision === current ? (
              <Badge variant="muted">{t("Current")}</Badge>
            ) : (
              <Quiet
                variant="secondary"
                aria-label={t("Restore revision {n}", { n: revision })}
                onClick={() => profile.act({ op: "restore", id, revision })}
              >
                {t("Restore")}
              </Quiet>
            )}
          </div>
          <p className="graft-muted">
            <Time value={saved} zone={profile.state.overview?.connection.zone} /> {note && `· ${t(note)}`}
          </p>
          {changes && <p>{changes.join("\n")}</p>}
          {warnings && <p className="graft-warning">{warnings.map(say).join("\n")}</p>}
          {diff && (
            <details>
              <summary className="graft-muted">{t("Line by line")}</summary>
              <pre dir="ltr">{diff}</pre>
            </details>
          )}
        </li>
      ))}
    </ol>
  );
}
