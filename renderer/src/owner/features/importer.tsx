import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Problem } from "../../generated/blueprint";
import { t } from "../../i18n";
import { useOwner } from "../context";
import { Refusal } from "../desk";

/** Above any export, and below what Graft takes in one request. */
const maxImportBytes = 400_000;
const refPath = /^\/refs\/([^/]+)$/;

/** A file whose refs could not all be found by name, with the ids given for them so far. */
interface Unbound {
  document: string;
  bind: Record<string, unknown>;
  problems: Problem[];
}

/** The heading of the features, with the import of an exported one. */
export function Importer({ heading }: { heading: ComponentChildren }) {
  const { desk, act, report } = useOwner();
  const [imported, setImported] = useState("");
  const [unbound, setUnbound] = useState<Unbound | undefined>(undefined);

  const attempt = async (document: string, bind: Unbound["bind"]) => {
    setImported("");
    report(undefined);
    try {
      setImported((await desk.call({ op: "import", document, bind })).feature?.title ?? "");
      setUnbound(undefined);
      await act({ op: "overview" });
    } catch (error) {
      const problems = (error instanceof Refusal && error.problems) || [];
      if (problems.length === 0 || !problems.every(({ path }) => refPath.test(path))) throw error;
      setUnbound({ document, bind, problems });
    }
  };
  const read = async (input: HTMLInputElement) => {
    const file = input.files?.[0];
    input.value = "";
    if (file && file.size > maxImportBytes) throw new Error(t("That file is too large to be an exported feature."));
    if (file) await attempt(await file.text(), {});
  };

  return (
    <>
      <header class="owner-page-heading">
        {heading}
        <span role="status">{imported && t("Imported “{title}”.", { title: imported })}</span>
        <label class="graft-button feature-import">
          {t("Import…")}
          <input type="file" accept=".json,application/json" onChange={(e) => read(e.currentTarget).catch(report)} />
        </label>
      </header>
      {unbound && (
        <BindForm
          problems={unbound.problems}
          onBind={(bind) => attempt(unbound.document, { ...unbound.bind, ...bind }).catch(report)}
          onCancel={() => setUnbound(undefined)}
        />
      )}
    </>
  );
}

interface BindProps {
  problems: Problem[];
  onBind(bind: Unbound["bind"]): void;
  onCancel(): void;
}

function BindForm({ problems, onBind, onCancel }: BindProps) {
  const submit = (event: SubmitEvent & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    const ids = [...new FormData(event.currentTarget)].map(([ref, id]) => [ref, Number(id) || id]);
    onBind(Object.fromEntries(ids));
  };
  return (
    <form class="feature-bind graft-form" onSubmit={submit}>
      <strong role="alert">
        {t("Nothing was imported yet. Give the id of each record that Graft could not find.")}
      </strong>
      {problems.map(({ path, message }) => (
        <label key={path} class="graft-ask">
          <bdi>{message}</bdi>
          <input type="text" class="graft-input" required name={refPath.exec(path)?.[1]} />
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
