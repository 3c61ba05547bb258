// Stands in for Hermes' web dashboard: it offers the plugin interface, and draws the tab that was last registered.
import React from "react";
import { createRoot } from "react-dom/client";

const root = createRoot(document.getElementById("root"));
const Language = React.createContext();
let Tab;
let locale = "en";
const draw = () => root.render(React.createElement(Language.Provider, { value: { locale } }, React.createElement(Tab)));

window.setLocale = (chosen) => {
  locale = chosen;
  draw();
};
window.__HERMES_PLUGINS__ = {
  register(_name, component) {
    Tab = component;
    draw();
  },
};
window.__HERMES_PLUGIN_SDK__ = {
  React,
  useI18n: () => React.useContext(Language),
  async fetchJSON(path, init) {
    const user = new URLSearchParams(location.search).get("user") ?? "";
    return (await fetch(path, { ...init, headers: { ...init?.headers, "X-Signed-In": user } })).json();
  },
};
void import("../../../../hermes/dashboard/loader.js");
