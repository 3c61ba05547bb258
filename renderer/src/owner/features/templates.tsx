import { useState } from "preact/hooks";
import type { Template } from "../../generated/service";
import { currentLanguage, t } from "../../i18n";
import { ConnectLink } from "../connect/link";
import { useOwner, useReply } from "../context";
import { AppTabs } from "../for-each-app";
import { Empty } from "../notices";
import type { ScreenProps } from "../route";

/** The templates of one app: that of the id, or else the main one. */
export function Templates({ id }: ScreenProps) {
  const { overview, go } = useOwner();
  const reply = useReply({ op: "templates" });
  const templates = reply?.templates ?? [];
  const apps = [...new Map(templates.map(({ app, app_title }) => [app, { name: app, title: app_title }])).values()];
  const shown = (apps.find(({ name }) => name === id) ?? apps[0])?.name ?? "";
  return (
    <section class="owner-page">
      <header class="owner-page-heading">
        <div>
          <h2>{overview.features.length === 0 ? t("Add your first feature") : t("Templates")}</h2>
          <p>{t("A template works at once and needs no model. Your agent can revise it later.")}</p>
        </div>
      </header>
      {reply && !reply.templates && (
        <Empty title={t("No app connected")}>
          <ConnectLink>
            <p>{t("Run graft connect, then start Graft again to see the templates for your app.")}</p>
          </ConnectLink>
        </Empty>
      )}
      <AppTabs apps={apps} current={shown} onChoose={(app) => go({ section: "templates", id: app })} />
      <ul class="template-list">
        {templates
          .filter(({ app }) => app === shown)
          .map((template) => (
            <TemplateCard key={template.name} template={template} />
          ))}
      </ul>
    </section>
  );
}

function TemplateCard({ template }: { template: Template }) {
  const { overview, act, go } = useOwner();
  const [adding, setAdding] = useState(false);
  const name = template.name.replace(`${template.app}/`, "");
  const added = overview.features.find(
    (feature) => !feature.archived && feature.app === template.app && feature.template === name,
  );
  const add = async () => {
    setAdding(true);
    await act({ op: "add_template", id: template.name, language: currentLanguage() });
    setAdding(false);
  };
  const open = () => go(added?.board ? { section: "board", id: added.feature_id } : { section: "features" });
  const label = added ? t("View") : adding ? t("Adding…") : t("Add");
  return (
    <li data-template={template.name}>
      <h3>{t(template.title)}</h3>
      <p>{t(template.description)}</p>
      <div class="template-foot">
        <button
          type="button"
          class={added ? "graft-button" : "graft-button graft-primary"}
          aria-label={`${label}: ${t(template.title)}`}
          aria-disabled={adding}
          onClick={adding ? undefined : added ? open : add}
        >
          {label}
        </button>
        <span role="status">
          {added && (
            <span class="graft-state" data-tone="success">
              {t("Added")}
            </span>
          )}
        </span>
      </div>
    </li>
  );
}
