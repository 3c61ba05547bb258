import { useLayoutEffect, useRef } from "preact/hooks";
import type { Feature } from "../../generated/owner";
import { t } from "../../i18n";
import { LinkButton, PrimaryButton } from "../../parts/button";
import { useOwner } from "../context";

/** Puts a feature in a group, and suggests those that there are. With no name it goes back to its default. */
export function GroupForm({ feature, onDone }: { feature: Feature; onDone(): void }) {
  const { act, overview } = useOwner();
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);
  const names = new Set(overview.features.flatMap(({ heading, group }) => heading ?? group ?? []));
  const save = async (event: SubmitEvent) => {
    event.preventDefault();
    const typed = input.current?.value.trim() ?? "";
    // A built-in group is kept under its English name, so that it follows the language.
    const group = [...names].find((name) => t(name) === typed) ?? typed;
    if (await act({ op: "group", id: feature.feature_id, group })) onDone();
  };
  const suggestions = `groups-${feature.feature_id}`;
  return (
    <form class="feature-rename" onSubmit={save} onKeyDown={(event) => event.key === "Escape" && onDone()}>
      <input
        ref={input}
        type="text"
        class="graft-input"
        dir="auto"
        list={suggestions}
        aria-label={t("Group")}
        placeholder={t("Group")}
        defaultValue={feature.group && t(feature.group)}
      />
      <datalist id={suggestions}>
        {[...names].map((name) => (
          <option key={name} value={t(name)} />
        ))}
      </datalist>
      <PrimaryButton type="submit">{t("Save")}</PrimaryButton>
      <LinkButton onClick={onDone}>{t("Cancel")}</LinkButton>
    </form>
  );
}
