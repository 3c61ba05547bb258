// Stands in for @hermes/plugin-sdk: the documented props, drawn with plain elements.
import { createElement as h, useSyncExternalStore } from "react";

function atom(value) {
  const listeners = new Set();
  return {
    get: () => value,
    set(next) {
      value = next;
      for (const listener of listeners) listener(next);
    },
    listen(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    listeners,
  };
}

export const PANES_AREA = "panes";
export const ROUTES_AREA = "routes";
export const SIDEBAR_NAV_AREA = "sidebar.nav";

/** With ?old in the address, this is Hermes 0.20. */
export const old = new URLSearchParams(location.search).has("old");
export const TOOL_MEDIA_RENDERER_AREA = old ? undefined : "transcript.toolMedia";

export const mode = atom("light");
export const useTheme = () => ({ themeName: "test", resolvedMode: useSyncExternalStore(mode.listen, mode.get) });

export const revealed = [];
export const chat = [];
export const route = atom("/");
export const events = atom();

export const host = {
  state: { profile: atom("default"), focusedSessionId: atom(null), focusedSessionProfile: atom("default") },
  composer: {
    submit(session, text) {
      // Hermes sends to a named chat only while that chat's composer is on the screen.
      if (session !== null && session !== host.state.focusedSessionId.get()) return false;
      chat.push(text);
      if (host.state.focusedSessionId.get() === null) host.state.focusedSessionId.set("first");
      return true;
    },
  },
  navigate: route.set,
  revealPane: (id) => revealed.push(id),
  onEvent: (type, listener) => events.listen((event) => event.type === type && listener(event)),
};

export const useI18n = () => ({ locale: new URLSearchParams(location.search).get("locale") ?? "en" });

const styled =
  (tag, name) =>
  ({ variant = "default", size = "", className = "", ...props }) =>
    h(tag, { ...props, className: `${name} ${variant} ${size} ${className}` });

export const Button = styled("button", "button");
export const Textarea = styled("textarea", "field");

export const SegmentedControl = ({ options, value, onChange }) =>
  h(
    "div",
    { className: "segments" },
    options.map(({ id, label }) =>
      h("button", { key: id, type: "button", "aria-pressed": id === value, onClick: () => onChange(id) }, label),
    ),
  );
