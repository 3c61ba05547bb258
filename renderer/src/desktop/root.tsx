import { type PluginContext, useI18n } from "@hermes/plugin-sdk";
import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import { useLanguage } from "../owner/context";
import type { Profile } from "./profile";
import { type Store, useStore } from "./store";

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
  children: ComponentChildren;
}

/** Draws its children anew, with no state kept, whenever the profile or the language changes. */
export function Root({ ctx, active, children }: Props) {
  const { profile } = useStore(active);
  const { overview } = useStore(profile);
  const hermes = useI18n().locale;
  // Hermes has few languages, so where it is in English the app user's own is taken.
  const wanted = overview && (hermes === "en" ? (overview.connection.locale ?? hermes) : hermes);
  const locale = useLanguage(profile.backend.client, wanted) ?? "en";
  return (
    <div class="graft-plugin" key={`${profile.key} ${locale}`}>
      <style>{`@scope (.graft-plugin) {${GRAFT_STYLES}}`}</style>
      <PluginState.Provider value={{ ctx, profile, locale }}>{children}</PluginState.Provider>
    </div>
  );
}
