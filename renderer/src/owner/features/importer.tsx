import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Message } from "../../generated/blueprint";
import type { ImportMatch, UnboundRef } from "../../generated/service";
import { say, t } from "../../i18n";
import { Button, LinkButton, PrimaryButton } from "../../parts/button";
import { type OwnerClient, Refusal } from "../client";
import { useOwner } from "../context";

/** The heading of the features, with the import of an exported one. */
export function Importer({ heading }: { heading: ComponentChildren }) {
  const { client, act, report } = useOwner();
  const [{ title, updated, warnings, waiting, offer }, setOutcome] = useState<Outcome>({});

  const attempt = async (file: Import) => {
    report(undefined);
    setOutcome(await sendImport(client, file));
    await act({ op: "overview" });
  };
  const read = async (input: HTMLInputElement) => {
    const file = input.files?.[0];
    input.value = "";
    if (!file) return;
    setOutcome({});
    const { document } = await readImport(file);
    const { match } = await client.call({ op: "match_import", document });
    if (match) setOutcome({ offer: { document, match } });
    else await attempt({ document });
  };

  return (
    <>
      <header class="owner-page-heading">
        {heading}
        <span role="status">
          {title && (updated ? t("Updated “{title}”.", { title }) : t("Imported “{title}”.", { title }))}
        </span>
        <label class="graft-button feature-import">
          {t("Import…")}
          <input type="file" accept=".json,application/json" onChange={(e) => read(e.currentTarget).catch(report)} />
        </label>
      </header>
      {warnings?.map((warning) => (
        <p key={warning.text} class="graft-alert" data-tone="warning">
          {say(warning)}
        </p>
      ))}
      {offer && <Offer {...offer} onImport={(file) => attempt(file).catch(report)} onCancel={() => setOutcome({})} />}
      {waiting && (
        <BindForm
          unbound={waiting.unbound}
          onSubmit={(form) => attempt(withChosen(waiting, form)).catch(report)}
          onCancel={() => setOutcome({})}
        />
      )}
    </>
  );
}

interface OfferProps {
  document: string;
  match: ImportMatch;
  onImport(file: Import): void;
  onCancel(): void;
}

/** Asks whether a file is to update the feature that it seems to be a version of. */
function Offer({ document, match, onImport, onCancel }: OfferProps) {
  const { feature_id: id, title, revision, same, changes, revised_here } = match;
  const Update = same ? Button : PrimaryButton;
  return (
    <div class="feature-bind graft-form">
      <strong role="alert">
        {same
          ? t("You have this already, as revision {n} of “{title}”.", { n: same, title })
          : t("This looks like another version of “{title}”.", { title })}
      </strong>
      <ul>
        {changes.map((change) => (
          <li key={change} dir="auto">
            {change}
          </li>
        ))}
      </ul>
      {revised_here && same !== revision && (
        <p>{t("It was also revised here. An update replaces those changes, and you can restore them.")}</p>
      )}
      <div class="graft-form-buttons">
        {same !== revision && <Update onClick={() => onImport({ document, id, revision })}>{t("Update it")}</Update>}
        <Button onClick={() => onImport({ document })}>{t("Import a copy")}</Button>
        <LinkButton onClick={onCancel}>{t("Cancel")}</LinkButton>
      </div>
    </div>
  );
}

interface BindProps {
  unbound: UnboundRef[];
  onSubmit(form: HTMLFormElement): void;
  onCancel(): void;
}

function BindForm({ unbound, onSubmit, onCancel }: BindProps) {
  const submit = (event: SubmitEvent & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    onSubmit(event.currentTarget);
  };
  return (
    <form class="feature-bind graft-form" onSubmit={submit}>
      <strong role="alert">{t("Nothing was imported yet. Choose what the feature should use here.")}</strong>
      {unbound.map(({ name, sentence, choices }) => (
        <label key={name} class="graft-ask">
          <bdi>{say(sentence)}</bdi>
          <select class="graft-input" required name={name}>
            <option value="">{t("Choose…")}</option>
            {choices.map(({ value, label }, index) => (
              <option key={String(value)} value={index}>
                {label}
              </option>
            ))}
          </select>
        </label>
      ))}
      <div class="graft-form-buttons">
        <PrimaryButton type="submit">{t("Import")}</PrimaryButton>
        <LinkButton onClick={onCancel}>{t("Cancel")}</LinkButton>
      </div>
    </form>
  );
}

/** Above any export, and below what Graft takes in one request. */
const maxImportBytes = 1 << 20;

/** A file, with the records chosen for it so far, by ref. */
interface Import {
  document: string;
  bind?: Record<string, unknown>;
  /** The feature to update, and its revision when that was offered. */
  id?: string;
  revision?: number;
}

/** The title of what was saved, or the import with the question that it waits for. */
interface Outcome {
  title?: string;
  updated?: boolean;
  warnings?: Message[];
  offer?: { document: string; match: ImportMatch };
  waiting?: Import & { unbound: UnboundRef[] };
}

/** Reads a file as UTF-8, or as the UTF-16 that PowerShell writes. */
async function readImport(file: File): Promise<Import> {
  if (file.size > maxImportBytes) throw new Error(t("That file is too large to be an exported feature."));
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0] ?? 0] ?? "utf-8";
  try {
    return { document: new TextDecoder(encoding, { fatal: true }).decode(bytes) };
  } catch {
    throw new Error(t("That file is not UTF-8 text. Export the feature again, or save the file as UTF-8."));
  }
}

async function sendImport(client: OwnerClient, file: Import): Promise<Outcome> {
  try {
    const { feature, warnings } = await client.call({ op: "import", ...file });
    return { title: feature?.title, updated: Boolean(file.id), warnings };
  } catch (error) {
    const unbound = error instanceof Refusal && error.reply.unbound;
    if (!unbound) throw error;
    return { waiting: { ...file, unbound } };
  }
}

/** Adds the choices of a form, which has a list for each ref whose values are positions among its choices. */
function withChosen({ unbound, ...file }: Required<Outcome>["waiting"], form: HTMLFormElement): Import {
  const picked = new FormData(form);
  const chosen = unbound.map(({ name, choices }) => [name, choices[Number(picked.get(name))]?.value]);
  return { ...file, bind: { ...file.bind, ...Object.fromEntries(chosen) } };
}
