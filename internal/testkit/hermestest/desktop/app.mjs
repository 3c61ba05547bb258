// Stands in for Hermes Desktop: it gives the real plugin.js a context and draws what it registers.
import { createElement as h } from "react";
import { createRoot } from "react-dom/client";
import plugin from "../../../../hermes/desktop/plugin.js";
import { browser, previewFor } from "./preview.mjs";
import { inBoard, probe } from "./probe.mjs";
import { chat, events, host, mode, old, PANES_AREA, ROUTES_AREA, revealed, route } from "./sdk.mjs";
import { drawTranscript } from "./transcript.mjs";

let contributions = [];
const disposers = [];
const stored = new Map();
let transcript = [];

/** What a test sets and reads. The replies for the profile that `holding` names wait. Each entry of `calls` is one process. */
const desktop = {
  browser,
  chat,
  host,
  events,
  inBoard,
  stored,
  calls: [],
  open: 0,
  opened: [],
  holding: false,
  held: 0,
  revealed,
  /** Replaces the chat on the screen with turns, each {tool, result, reply}: a call, and what the agent then wrote. */
  converse(sessionId, turns) {
    host.state.focusedSessionId.set(sessionId);
    transcript = turns.map((turn) => ({ ...turn, sessionId }));
    draw();
  },
  setMode(next) {
    document.documentElement.style.colorScheme = next;
    mode.set(next);
  },
  disable() {
    for (const dispose of disposers.splice(0)) dispose();
    contributions = [];
    draw();
  },
};
window.desktop = desktop;

async function rest(path, { method, body }) {
  const profile = host.state.profile.get();
  desktop.calls.push({ path, body, profile, at: performance.now() });
  const headers = { "Content-Type": "application/json" };
  const address = `/api/plugins/${plugin.id}${path}?profile=${profile}`;
  desktop.open++;
  const response = await fetch(address, { method, headers, body: JSON.stringify(body) }).finally(() => desktop.open--);
  if (!response.ok) throw new Error(`${response.status}: ${await response.text()}`);
  const reply = await response.json();
  if (reply.board) reply.board += probe;
  if (desktop.holding && profile === desktop.holding) {
    desktop.held++;
    while (desktop.holding) await new Promise((resolve) => setTimeout(resolve, 20));
    desktop.held--;
  }
  return reply;
}

const root = createRoot(document.querySelector("#desktop"));

function draw() {
  const page = contributions.find(({ area, data }) => area === ROUTES_AREA && data.path === route.get());
  const pane = contributions.find(({ area }) => area === PANES_AREA);
  root.render([
    h("main", { key: "main" }, page ? page.render() : drawTranscript(transcript, contributions)),
    pane && h("aside", { key: "pane", style: { width: pane.data.width } }, pane.render()),
  ]);
}

if (old) {
  host.composer = undefined;
  host.state.focusedSessionProfile = undefined;
}
plugin.register({
  register: (contribution) => contributions.push(contribution),
  onDispose: (dispose) => disposers.push(dispose),
  rest,
  os: { openExternal: async (link) => desktop.opened.push(link) },
  storage: { get: (key, fallback) => stored.get(key) ?? fallback, set: (key, value) => stored.set(key, value) },
  preview: old ? undefined : previewFor(plugin),
});
route.listen(draw);
draw();
