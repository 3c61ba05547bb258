import "./consent.css";

import { useState } from "preact/hooks";
import type { Feature, Outside } from "../../generated/owner";
import type { ConsentTable } from "../../generated/service";
import { t } from "../../i18n";
import { Button, LinkButton, PrimaryButton } from "../../parts/button";
import { useOwner, useReply } from "../context";

interface Props {
  feature: Feature;
  outside: Outside;
}

/** Says whether a feature may show other apps' and sources' data in its own app's pages, and lets the owner decide. */
export function ConsentState({ feature, outside }: Props) {
  const [open, setOpen] = useState(false);
  const names = { sources: outside.from, app: outside.app };
  if (open) return <ConsentForm feature={feature} outside={outside} onDone={() => setOpen(false)} />;
  return outside.allowed ? (
    <p class="graft-muted">
      {t("It shows data from {sources} in {app}'s pages.", names)}{" "}
      <LinkButton onClick={() => setOpen(true)}>{t("See what it reads…")}</LinkButton>
    </p>
  ) : (
    <p class="graft-alert" data-tone="warning">
      {t("{app}'s pages show nothing of it until you allow data from {sources} there.", names)}{" "}
      <Button onClick={() => setOpen(true)}>{t("See what it reads…")}</Button>
    </p>
  );
}

/** Asks at the top of the list for each consent that is missing, since an app's page sends the owner here to give it. */
export function AwaitedConsents({ features }: { features: Feature[] }) {
  return (
    <>
      {features.map(
        (feature) =>
          feature.outside &&
          !feature.outside.allowed && (
            <div key={feature.feature_id} class="consent-awaited">
              <h3 dir="auto">{feature.title}</h3>
              <ConsentState feature={feature} outside={feature.outside} />
            </div>
          ),
      )}
    </>
  );
}

function ConsentForm({ feature, outside, onDone }: Props & { onDone(): void }) {
  const { act } = useOwner();
  const id = feature.feature_id;
  // A revision that arrives while this is open is shown only after a refusal, so that nobody allows what they have not read.
  const [refusals, setRefusals] = useState(0);
  const consent = useReply({ op: "consent", id }, `${refusals}`)?.consent;
  if (!consent) {
    return (
      <p class="graft-loading">
        {t("Loading…")} <LinkButton onClick={onDone}>{t("Cancel")}</LinkButton>
      </p>
    );
  }
  const allow = async () => {
    if (await act({ op: "give_consent", id, digest: consent.digest })) onDone();
    else setRefusals(refusals + 1);
  };
  const withdraw = async () => (await act({ op: "withdraw_consent", id })) && onDone();
  const { app } = consent;
  return (
    <section class="consent" aria-label={t("Data from {sources}", { sources: outside.from })}>
      <h4>{t("It reads these fields, of any row")}</h4>
      <dl>
        {consent.tables.map((table) => (
          <TableRead key={table.name} table={table} />
        ))}
      </dl>
      <p>
        {t("Any script in {app}'s pages can read what is shown there, and so can whoever controls {app}.", { app })}{" "}
        {t("A revision that reads more will ask again.")}
      </p>
      <div class="feature-buttons">
        {consent.given ? (
          <Button onClick={withdraw}>{t("Stop showing it in {app}", { app })}</Button>
        ) : (
          <PrimaryButton onClick={allow}>{t("Allow in {app}", { app })}</PrimaryButton>
        )}
        <LinkButton onClick={onDone}>{t("Cancel")}</LinkButton>
      </div>
    </section>
  );
}

function TableRead({ table: { from, name, fields, added } }: { table: ConsentTable }) {
  return (
    <div>
      <dt>
        <bdi>{from}</bdi> <code>{name}</code>
      </dt>
      {fields.map((field) => {
        const isNew = added?.includes(field);
        return (
          <dd key={field} class="graft-state" data-tone={isNew ? "warning" : "muted"}>
            <bdi>{isNew ? t("{field} (new)", { field: t(field) }) : t(field)}</bdi>
          </dd>
        );
      })}
    </div>
  );
}
