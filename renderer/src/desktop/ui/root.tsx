import { type PluginContext, useI18n } from "@hermes/plugin-sdk";
import { createContext, type ReactNode, useContext, useEffect, useState } from "react";
import { type Messages, setLanguage } from "../../i18n";
import type { Profile } from "../profile";
import { type Store, useStore } from "../store";
import styles from "./pane.css";

interface Plugin {
  ctx: PluginContext;
  profile: Profile;
  locale: string;
}

const PluginState = createContext<Plugin | undefined>(undefined);

export function usePlugin(): Plugin {
  const plugin = useContext(PluginState);
  if (!plugin) throw new Error("usePlugin needs a Root");
  return plugin;
}

interface Props {
  ctx: PluginContext;
  active: Store<{ profile: Profile }>;
  children: ReactNode;
}

/** Draws its children anew, with no state kept, whenever the profile or the language changes. */
export function Root({ ctx, active, children }: Props) {
  const { profile } = useStore(active);
  const locale = useLanguage(profile);
  return (
    <PluginState key={`${profile.key} ${locale}`} value={{ ctx, profile, locale }}>
      <style>{styles}</style>
      {children}
    </PluginState>
  );
}

/** Hermes has few languages, so where it is in English the app user's own is taken. */
function useLanguage(profile: Profile): string {
  const { overview } = useStore(profile);
  const hermes = useI18n().locale;
  const wanted = overview && (hermes === "en" ? (overview.connection.locale ?? hermes) : hermes);
  const [loaded, setLoaded] = useState("en");
  useEffect(() => {
    if (!wanted || wanted === loaded) return;
    profile.backend.owner({ op: "page", page: { language: wanted } }).then(
      ({ page }) => {
        setLanguage(wanted, (page?.messages ?? {}) as Messages);
        setLoaded(wanted);
      },
      () => {}, // the pane stays in the language it has
    );
  }, [profile, wanted, loaded]);
  return loaded;
}
