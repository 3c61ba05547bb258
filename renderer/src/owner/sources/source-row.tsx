import { useState } from "preact/hooks";
import { useFormat } from "../../format";
import type { Request } from "../../generated/owner";
import type { SourceList, SourceReaders, SourceStatus, SourceTable } from "../../generated/service";
import { plural, t } from "../../i18n";
import { Button, LinkButton, PrimaryButton } from "../../parts/button";
import { ReaderChoice, readersIn } from "./readers";
import { Problem } from "./source-form";

export function kindName(kind: string): string {
  if (kind === "file") return t("File");
  return kind === "http" ? t("HTTP API") : t("MCP server");
}

interface Props {
  source: SourceStatus;
  list: SourceList;
  /** Gives false if Graft refused. */
  change(request: Request): Promise<boolean>;
}

export function SourceRow({ source, list, change }: Props) {
  const format = useFormat();
  const [step, setStep] = useState<"removing" | "choosing" | undefined>(undefined);
  const { name, title, readers, as_of: asOf } = source;
  const cancel = <LinkButton onClick={() => setStep(undefined)}>{t("Cancel")}</LinkButton>;
  const button = (label: string, onClick: () => void) => (
    <Button aria-label={`${label}: ${name}`} onClick={onClick}>
      {label}
    </Button>
  );
  const saveReaders = async (event: SubmitEvent & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    const chosen = readersIn(new FormData(event.currentTarget));
    if (await change({ op: "source_readers", id: name, source: { readers: chosen } })) setStep(undefined);
  };
  return (
    <li data-source={name} class="source">
      <div class="feature-about">
        <h3>
          <bdi>{title}</bdi>
        </h3>
        <p class="owner-meta">
          <span>{kindName(source.kind)}</span>
          {source.target && <bdi>{source.target}</bdi>}
        </p>
        <p class="owner-meta">
          {asOf && <span>{t("Last read {time}", { time: format.dateTime(asOf) })}</span>}
          {readers && <bdi>{readersText(readers)}</bdi>}
        </p>
        {source.tables.map((table) => (
          <Fields key={table.name} table={table} />
        ))}
      </div>
      {step === "removing" && (
        <div class="feature-buttons" role="alert">
          {t("Remove this source? The features that use it will stop working.")}
          {button(t("Remove"), () => change({ op: "remove_source", id: name }))}
          {cancel}
        </div>
      )}
      {!step && list.may_add && (
        <div class="feature-buttons">
          {readers && button(t("Who may read it"), () => setStep("choosing"))}
          {source.target && button(t("Add again"), () => change({ op: "draft_source", id: name }))}
          {button(t("Remove"), () => setStep("removing"))}
        </div>
      )}
      {step === "choosing" && readers && (
        <form class="source-form" onSubmit={saveReaders}>
          <ReaderChoice members={list.members ?? []} chosen={readers} />
          <div class="feature-buttons">
            <PrimaryButton type="submit">{t("Save")}</PrimaryButton>
            {cancel}
          </div>
        </form>
      )}
      <Problem text={source.troubles?.join("\n")} />
    </li>
  );
}

function readersText({ everyone, logins }: SourceReaders): string {
  if (everyone) return t("Every member may read it");
  return logins.length > 0 ? t("Readers: {names}", { names: logins.join(", ") }) : t("Nobody may read it");
}

function Fields({ table }: { table: SourceTable }) {
  return (
    <details>
      <summary>
        <bdi>{table.name}</bdi> · {plural(table.rows, "{n} row", "{n} rows")}
      </summary>
      <ul class="source-fields">
        {table.fields.map(({ name, label, type }) => (
          <li key={name}>
            <bdi>{label}</bdi>
            <bdi class="source-code graft-muted">{`${name}: ${type}`}</bdi>
          </li>
        ))}
      </ul>
    </details>
  );
}
