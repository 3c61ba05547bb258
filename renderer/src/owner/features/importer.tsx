import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { UnboundRef } from "../../generated/service";
import { say, t } from "../../i18n";
import { LinkButton, PrimaryButton } from "../../parts/button";
import { type OwnerClient, Refusal } from "../client";
import { useOwner } from "../context";

/** The heading of the features, with the import of an exported one. */
export function Importer({ heading }: { heading: ComponentChildren }) {
  const { client, act, report } = useOwner();
  const [{ title, waiting }, setOutcome] = useState<Outcome>({});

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
    await attempt(await readImport(file));
  };

  return (
    <>
      <header class="owner-page-heading">
        {heading}
        <span role="status">{title && t("Imported “{title}”.", { title })}</span>
        <label class="graft-button feature-import">
          {t("Import…")}
          <input type="file" accept=".json,application/json" onChange={(e) => read(e.currentTarget).catch(report)} />
        </label>
      </header>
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
const maxImportBytes = 400_000;

/** A file, with the records chosen for it so far, by ref. */
interface Import {
  document: string;
  bind?: Record<string, unknown>;
}

/** The title of what was saved, or the import with the refs that still need a record. */
interface Outcome {
  title?: string;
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
    return { title: (await client.call({ op: "import", ...file })).feature?.title };
  } catch (error) {
    const unbound = error instanceof Refusal && error.reply.unbound;
    if (!unbound) throw error;
    return { waiting: { ...file, unbound } };
  }
}

/** Adds the choices of a form, which has a list for each ref whose values are positions among its choices. */
function withChosen({ document, bind, unbound }: Required<Outcome>["waiting"], form: HTMLFormElement): Import {
  const picked = new FormData(form);
  const chosen = unbound.map(({ name, choices }) => [name, choices[Number(picked.get(name))]?.value]);
  return { document, bind: { ...bind, ...Object.fromEntries(chosen) } };
}
