import { useEffect, useRef, useState } from "preact/hooks";
import { t } from "../../i18n";
import { LinkButton, PrimaryButton } from "../../parts/button";
import { Refusal } from "../client";
import { useOwner } from "../context";

/** Makes a draft of what the owner types, which they then review like any other. */
export function SourceForm({ onDrafted, onCancel }: { onDrafted(): void; onCancel(): void }) {
  const { client, team } = useOwner();
  const [problem, setProblem] = useState<string | undefined>(undefined);
  const name = useRef<HTMLInputElement>(null);
  useEffect(() => name.current?.focus(), []);

  const submit = (event: SubmitEvent & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    const typed = new FormData(event.currentTarget);
    const request = { id: String(typed.get("name")).trim(), document: String(typed.get("manifest")) };
    client.call({ op: "draft_source", ...request }).then(onDrafted, (error: Error) => setProblem(placed(error)));
  };
  return (
    <form class="source-form" onSubmit={submit} autoComplete="off">
      <label>
        {t("Name")}
        <input class="graft-input" name="name" ref={name} required maxLength={40} placeholder="rates" dir="ltr" />
      </label>
      <label>
        {team ? t("Manifest") : t("The full path of a CSV or JSON file, or a manifest")}
        <textarea class="graft-input source-code" name="manifest" required rows={5} spellcheck={false} dir="ltr" />
      </label>
      <Problem text={problem} />
      <div class="feature-buttons">
        <PrimaryButton type="submit">{t("Continue")}</PrimaryButton>
        <LinkButton onClick={onCancel}>{t("Cancel")}</LinkButton>
      </div>
    </form>
  );
}

/** Whoever writes a manifest by hand needs to know where in it each mistake is. */
function placed(error: Error): string {
  const problems = error instanceof Refusal ? error.reply.problems : undefined;
  const lines = problems?.map(({ path, message, hint }) => [path, message, hint].filter(Boolean).join(": "));
  return lines?.join("\n") ?? error.message;
}

export function Problem({ text }: { text: string | undefined }) {
  if (!text) return null;
  return (
    <p class="graft-alert source-problem" data-tone="danger" role="alert" dir="auto">
      {text}
    </p>
  );
}
