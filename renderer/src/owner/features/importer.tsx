import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { UnboundRef } from "../../generated/service";
import { say, t } from "../../i18n";
import { useOwner } from "../context";
import { type Import, type Outcome, readImport, sendImport, withChosen } from "./importing";

/** The heading of the features, with the import of an exported one. */
export function Importer({ heading }: { heading: ComponentChildren }) {
  const { client, act, report } = useOwner();
  const [{ title, waiting }, setOutcome] = useState<Outcome>({});

  const attempt = async (file: Import) => {
    report(undefined);
    setOutcome(await sendImport((request) => client.call(request), file));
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
        <button type="submit" class="graft-button graft-primary">
          {t("Import")}
        </button>
        <button type="button" class="graft-link-button" onClick={onCancel}>
          {t("Cancel")}
        </button>
      </div>
    </form>
  );
}
