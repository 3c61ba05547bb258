import { Badge } from "@hermes/plugin-sdk";
import { useState } from "react";
import type { Feature } from "../../generated/owner";
import { currentLanguage, t } from "../../i18n";
import { Quiet } from "./parts";
import { usePlugin } from "./root";
import { useReply } from "./use-reply";

export function Templates({ features, onAdded }: { features: Feature[]; onAdded(): void }) {
  const { profile } = usePlugin();
  const templates = useReply("templates")?.templates ?? [];
  const [adding, setAdding] = useState(false);
  const add = async (id: string) => {
    setAdding(true);
    const added = await profile.act({ op: "add_template", id, language: currentLanguage() });
    setAdding(false);
    if (added) onAdded();
  };
  return (
    <>
      <p className="graft-muted">{t("A template works at once and needs no model. Your agent can revise it later.")}</p>
      <ul className="graft-list">
        {templates.map(({ name: id, title, description }) => (
          <li key={id} className="graft-item" data-template={id}>
            <div className="graft-grow">
              <strong>{t(title)}</strong>
              <p className="graft-muted">{t(description)}</p>
            </div>
            {features.some(({ template }) => template === id) ? (
              <Badge variant="muted">{t("Added")}</Badge>
            ) : (
              <Quiet variant="secondary" disabled={adding} onClick={() => add(id)}>
                {t("Add")}
              </Quiet>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}
