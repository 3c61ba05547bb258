import "./for-each-app.css";

import { type ComponentChildren, Fragment } from "preact";
import { useState } from "preact/hooks";
import type { Status } from "../generated/service";
import { t } from "../i18n";
import { useOwner } from "./context";
import { Empty } from "./notices";

interface Props {
  /** Says whether a connected app has the screen. */
  has(app: Status): boolean | undefined;
  /** tabs choose among the apps, and are nothing where there is only one. */
  children(app: Status, tabs: ComponentChildren): ComponentChildren;
}

/** Draws a screen for one app at a time. Choosing another starts it anew. */
export function ForEachApp({ has, children }: Props) {
  const apps = useOwner().overview.connections.filter((app) => app.connected && has(app));
  const [chosen, choose] = useState("");
  const shown = apps.find(({ name }) => name === chosen) ?? apps[0];
  if (!shown) return <Empty title={t("No app connected")} />;
  const choices = apps.map(({ name, app }) => ({ name, title: app }));
  const tabs = <AppTabs apps={choices} current={shown.name} onChoose={choose} />;
  return <Fragment key={shown.name}>{children(shown, tabs)}</Fragment>;
}

interface TabsProps {
  apps: Array<{ name: string; title: string }>;
  current: string;
  onChoose(name: string): void;
}

export function AppTabs({ apps, current, onChoose }: TabsProps) {
  if (apps.length < 2) return null;
  return (
    <nav class="app-tabs" aria-label={t("Apps")}>
      {apps.map(({ name, title }) => (
        <button key={name} type="button" aria-current={name === current || undefined} onClick={() => onChoose(name)}>
          {title}
        </button>
      ))}
    </nav>
  );
}

/** Names the app that has a name or an account, unless the owner has only one. */
export function AppName({ name, account }: { name?: string; account?: string }) {
  const { connections } = useOwner().overview;
  const found = connections.find((app) => (name ? app.name === name : app.account === account));
  return connections.length > 1 && found ? <span>{found.app}</span> : null;
}
