// Stands in for @hermes/plugin-sdk: the documented props, drawn with plain elements.
import { createElement as h } from "react";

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

export const chat = [];
export const route = atom("/");
export const events = atom();

export const host = {
  state: { profile: atom("default"), focusedSessionId: atom(null), focusedSessionProfile: atom("default") },
  composer: {
    submit(_session, text) {
      chat.push(text);
      if (host.state.focusedSessionId.get() === null) host.state.focusedSessionId.set("first");
      return true;
    },
  },
  navigate: route.set,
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
