import { Badge, Input } from "@hermes/plugin-sdk";
import { useState } from "react";
import type { Feature } from "../../generated/owner";
import { t } from "../../i18n";
import { saveFile } from "../../session/download";
import { Quiet } from "./parts";
import { RequestBox } from "./request-box";
import { Revisions } from "./revisions";
import { usePlugin } from "./root";

type Tool = "revise" | "rename" | "revisions";

/** A saved feature, which opens to show what can be done with it. Order holds its list's ids. */
export function FeatureRow({ feature, order }: { feature: Feature; order: string[] }) {
  const { profile } = usePlugin();
  const [tool, setTool] = useState<Tool>();
  const { feature_id: id, title, hidden, archived } = feature;
  const close = () => setTool(undefined);
  const opens = (wanted: Tool) => ({
    "aria-expanded": tool === wanted,
    onClick: () => setTool(tool === wanted ? undefined : wanted),
  });
  const at = order.indexOf(id);
  const moveTo = (to: number) => ({
    "data-repeatable": true,
    disabled: to < 0 || to >= order.length,
    onClick: () => profile.act({ op: "reorder", order: order.toSpliced(at, 1).toSpliced(to, 0, id) }),
  });
  const save = async () => {
    const file = (await profile.act({ op: "export", id }))?.file;
    if (file) saveFile(file, "application/json");
  };
  return (
    <li>
      <details className="graft-feature" data-feature={id}>
        <summary className="graft-entry">
          <span className="graft-row">
            <strong className="graft-grow" dir="auto">
              {title}
            </strong>
            {hidden && <Badge variant="muted">{t("Hidden")}</Badge>}
            <span className="graft-muted">{t("Revision {n}", { n: feature.revision })}</span>
          </span>
          {feature.description && <bdi className="graft-muted">{feature.description}</bdi>}
          {feature.trouble && <span className="graft-warning">{feature.trouble}</span>}
        </summary>
        <div className="graft-row graft-tools">
          {!archived && (
            <>
              <Quiet {...opens("revise")}>{t("Revise")}</Quiet>
              <Quiet {...opens("revisions")}>{t("Revisions")}</Quiet>
              <Quiet {...opens("rename")}>{t("Rename")}</Quiet>
              <Quiet onClick={() => profile.act({ op: "hide", id, on: !hidden })}>
                {hidden ? t("Show") : t("Hide")}
              </Quiet>
              <Quiet aria-label={t("Move up: {title}", { title })} {...moveTo(at - 1)}>
                ↑
              </Quiet>
              <Quiet aria-label={t("Move down: {title}", { title })} {...moveTo(at + 1)}>
                ↓
              </Quiet>
            </>
          )}
          <Quiet onClick={save}>{t("Export")}</Quiet>
          <Quiet onClick={() => profile.act({ op: "archive", id, on: !archived })}>
            {archived ? t("Bring back") : t("Archive")}
          </Quiet>
        </div>
        {tool === "revise" && <RequestBox feature={id} onSent={close} />}
        {tool === "rename" && <Rename feature={feature} onDone={close} />}
        {tool === "revisions" && <Revisions key={feature.revision} feature={feature} />}
      </details>
    </li>
  );
}

function Rename({ feature, onDone }: { feature: Feature; onDone(): void }) {
  const { profile } = usePlugin();
  const [title, setTitle] = useState(feature.title);
  return (
    <form
      className="graft-row graft-rename"
      onSubmit={async (event) => {
        event.preventDefault();
        if (await profile.act({ op: "rename", id: feature.feature_id, title })) onDone();
      }}
    >
      <Input
        aria-label={t("Title")}
        dir="auto"
        required
        value={title}
        onChange={(event) => setTitle(event.target.value)}
      />
      <Quiet type="submit" variant="default">
        {t("Save")}
      </Quiet>
    </form>
  );
}
