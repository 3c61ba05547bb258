import "./input.css";

import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Mark, Seen } from "../../generated/view";
import { plural, t } from "../../i18n";
import { Button, LinkButton } from "../../parts";
import { NotSaved, useEntering } from "./entering";

const KEY = "seen";

const SeenContext = createContext<{ tokens: string[]; add(token: string): void } | undefined>(undefined);

/** Stands around a widget. If its rows can be marked as seen, it offers the hidden ones back. */
export function SeenRows({ id, seen, children }: { id: string; seen?: Seen; children: ComponentChildren }) {
  const { enabled, unsaved, ahead, enter } = useEntering(id);
  if (!seen) return <>{children}</>;
  const tokens = (ahead.get(KEY) as string[] | undefined) ?? seen.kept;
  const add = (token: string) => enter(KEY, [...tokens, token].slice(-seen.most));
  const showAgain = () =>
    enter(
      KEY,
      tokens.filter((token) => !seen.hidden.includes(token)),
    );
  return (
    <SeenContext.Provider value={enabled ? { tokens, add } : undefined}>
      {children}
      {seen.hidden.length > 0 && (
        <p class="graft-seen-line graft-muted">
          {plural(seen.hidden.length, "{n} seen row is hidden.", "{n} seen rows are hidden.")}{" "}
          {enabled && <LinkButton onClick={showAgain}>{t("Show again")}</LinkButton>}
        </p>
      )}
      <NotSaved unsaved={unsaved} />
    </SeenContext.Provider>
  );
}

/** Hides a row until it changes. It draws nothing where that is not offered. */
export function SeenButton({ mark }: { mark: Mark | undefined }) {
  const seen = useContext(SeenContext);
  const token = mark?.seen;
  if (!seen || !token) return null;
  return (
    <Button
      class="graft-seen"
      aria-label={t("Seen: {name}", { name: mark.name ?? mark.key })}
      disabled={seen.tokens.includes(token)}
      onClick={() => seen.add(token)}
    >
      {t("Seen")}
    </Button>
  );
}
