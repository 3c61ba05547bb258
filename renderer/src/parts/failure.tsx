import type { Widget } from "../generated/view";
import { say, t } from "../i18n";

/** Why a widget cannot be shown. What is worded for the agent is folded away, for the viewer to pass on. */
export function Failure({ message, sentence }: Pick<Widget, "message" | "sentence">) {
  if (sentence) return <span dir="auto">{say(sentence)}</span>;
  return (
    <>
      {t("Try other filters, or ask your agent to revise the feature.")}
      <details>
        <summary>{t("Details for your agent")}</summary>
        <span class="graft-sentence" dir="auto">
          {message}
        </span>
      </details>
    </>
  );
}
