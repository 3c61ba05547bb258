import "./sharing.css";

import { useState } from "preact/hooks";
import type { Choice } from "../../generated/blueprint";
import type { Feature } from "../../generated/owner";
import type { Release, Reveals, SharePreview, Sharing } from "../../generated/service";
import { t } from "../../i18n";
import { Button, LinkButton, PrimaryButton } from "../../parts/button";
import { useOwner, useReply } from "../context";
import { Diff } from "./revisions";

const nobody: Sharing = { people: [], projects: [] };

/** Whom a feature is shared with, what that shows them, and the release of a later revision. */
export function ShareForm({ feature, onDone }: { feature: Feature; onDone(): void }) {
  const { act } = useOwner();
  const { feature_id: id, revision, released } = feature;
  // A revision that arrives while this is open is shown only on request, so that nobody shares what they have not read.
  const [stamp, setStamp] = useState(`${revision}`);
  const preview = useReply({ op: "preview_share", id }, `${stamp}/${released}`)?.share;
  const stop = async () => (await act({ op: "share", id, sharing: nobody })) && onDone();
  // A preview needs the app. Ending a share must not.
  if (!preview) {
    return (
      <div class="graft-form-buttons">
        <p class="graft-loading">{t("Loading…")}</p>
        {Boolean(released) && <Button onClick={stop}>{t("Stop sharing")}</Button>}
      </div>
    );
  }
  return (
    <div class="share">
      {(preview.unreleased?.revision ?? preview.revision) < revision && (
        <p class="graft-alert" data-tone="warning" role="alert">
          {t("The feature was revised meanwhile. Look at it again first.")}{" "}
          <Button onClick={() => setStamp(`${revision}`)}>{t("Show")}</Button>
        </p>
      )}
      {preview.unreleased && <Unreleased id={id} release={preview.unreleased} onDone={onDone} />}
      <Recipients key={released} id={id} preview={preview} isShared={Boolean(released)} onDone={onDone} />
    </div>
  );
}

function Unreleased({ id, release, onDone }: { id: string; release: Release; onDone(): void }) {
  const { act } = useOwner();
  const { revision: n, changes, diff, reveals } = release;
  return (
    <section class="share-release">
      <h4>{t("Revision {n} is not released yet", { n })}</h4>
      <ul>
        {changes?.map((change) => (
          <li key={change} dir="auto">
            {change}
          </li>
        ))}
      </ul>
      {diff && <Diff diff={diff} />}
      <strong>{t("What it newly reveals")}</strong>
      <Revealed reveals={reveals} />
      <div class="graft-form-buttons">
        <PrimaryButton onClick={async () => (await act({ op: "release", id, revision: n })) && onDone()}>
          {t("Release revision {n}", { n })}
        </PrimaryButton>
      </div>
    </section>
  );
}

interface RecipientsProps {
  id: string;
  preview: SharePreview;
  isShared: boolean;
  onDone(): void;
}

function Recipients({ id, preview, isShared, onDone }: RecipientsProps) {
  const { client, act } = useOwner();
  const [sharing, setSharing] = useState(preview.sharing);
  const [refusal, setRefusal] = useState("");
  const change = (changed: Partial<Sharing>) => setSharing({ ...sharing, ...changed });
  const save = async (wanted: Sharing) => {
    try {
      await client.call({ op: "share", id, revision: preview.revision, sharing: wanted });
      await act({ op: "overview" });
      onDone();
    } catch (error) {
      setRefusal((error as Error).message);
    }
  };
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    void save(sharing);
  };
  const reachesAnyone = sharing.people.length + sharing.projects.length > 0 || sharing.everyone;
  return (
    <form onSubmit={submit}>
      <section>
        <h4>{t("What sharing reveals")}</h4>
        <p class="graft-muted">
          {t("Each person sees only the tasks that they may. But all of them, and their agents, can read this:")}
        </p>
        <Revealed reveals={preview.reveals} />
        <details>
          <summary>{t("The whole blueprint")}</summary>
          <pre class="feature-diff" dir="ltr">
            <span>{preview.blueprint}</span>
          </pre>
        </details>
      </section>
      <div class="share-lists">
        <Picker
          legend={t("People")}
          none={t("Nobody else has joined yet.")}
          choices={preview.people}
          chosen={sharing.people}
          onChosen={(people) => change({ people })}
        />
        <Picker
          legend={t("Projects that you manage")}
          none={t("Nothing to show.")}
          choices={preview.projects}
          chosen={sharing.projects}
          onChosen={(projects) => change({ projects })}
        />
      </div>
      {(preview.administrator || preview.sharing.everyone) && (
        <Tick label={t("Everyone")} on={sharing.everyone} onChange={(everyone) => change({ everyone })} />
      )}
      {preview.has_tables && (
        <Tick
          label={t("They may edit its tables")}
          on={sharing.editable}
          onChange={(editable) => change({ editable })}
        />
      )}
      <p class="graft-muted">
        {t(
          "Later revisions reach them only when you release them. If you archive the feature, stop sharing it or leave, they lose it, but keep their copies.",
        )}
      </p>
      {refusal && (
        <p class="graft-alert" data-tone="danger" role="alert">
          {refusal}
        </p>
      )}
      <div class="graft-form-buttons">
        <PrimaryButton type="submit" disabled={!reachesAnyone && !isShared}>
          {isShared ? t("Save") : t("Share")}
        </PrimaryButton>
        {isShared && <Button onClick={() => save(nobody)}>{t("Stop sharing")}</Button>}
        <LinkButton onClick={onDone}>{t("Cancel")}</LinkButton>
      </div>
    </form>
  );
}

function Revealed({ reveals: { names, texts, values, rows } }: { reveals: Reveals }) {
  const parts: [string, string[]][] = [
    [t("Names of records"), names],
    [t("Rows"), rows],
    [t("Fixed values"), values],
    [t("Texts"), texts],
  ];
  const filled = parts.filter(([, items]) => items.length > 0);
  if (filled.length === 0) return <p class="graft-muted">{t("Nothing to show.")}</p>;
  return (
    <dl class="share-reveals">
      {filled.map(([heading, items]) => (
        <div key={heading}>
          <dt>{heading}</dt>
          <dd>
            <ul>
              {items.map((item) => (
                <li key={item} dir="auto">
                  {item}
                </li>
              ))}
            </ul>
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** A longer list than this gets a search box. */
const SEARCH_FROM = 9;

interface PickerProps<T> {
  legend: string;
  none: string;
  choices: Choice[];
  chosen: T[];
  onChosen(chosen: T[]): void;
}

function Picker<T>({ legend, none, choices, chosen, onChosen }: PickerProps<T>) {
  const [search, setSearch] = useState("");
  const matches = ({ label }: Choice) => label.toLocaleLowerCase().includes(search.trim().toLocaleLowerCase());
  return (
    <fieldset>
      <legend>{legend}</legend>
      {choices.length >= SEARCH_FROM && (
        <input
          type="search"
          class="graft-input"
          placeholder={t("Search")}
          aria-label={t("Search {name}", { name: legend })}
          onInput={(event) => setSearch(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      )}
      <div class="share-choices">
        {choices.length === 0 && <p class="graft-muted">{none}</p>}
        {choices.filter(matches).map(({ value, label }) => (
          <Tick
            key={String(value)}
            label={label}
            on={chosen.includes(value as T)}
            onChange={(on) => onChosen(on ? [...chosen, value as T] : chosen.filter((other) => other !== value))}
          />
        ))}
      </div>
    </fieldset>
  );
}

function Tick({ label, on, onChange }: { label: string; on?: boolean; onChange(on: boolean): void }) {
  return (
    <label class="share-tick">
      <input type="checkbox" checked={Boolean(on)} onChange={(event) => onChange(event.currentTarget.checked)} />
      <bdi>{label}</bdi>
    </label>
  );
}

/** Says whose a feature is, or that others have it. */
export function ShareState({ feature: { shared_by, released, revision, archived } }: { feature: Feature }) {
  if (!shared_by && (!released || archived)) return null;
  const waits = !shared_by && released !== revision;
  const own = waits ? t("Others have revision {n}", { n: released ?? 0 }) : t("Shared");
  return (
    <span class="graft-state" data-tone={waits ? "warning" : "info"}>
      {shared_by ? t("Shared by {name}", { name: shared_by }) : own}
    </span>
  );
}
