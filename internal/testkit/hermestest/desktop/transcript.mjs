// The agent's replies, with Hermes' rule for tool media renderers: a MEDIA line is drawn by the plugin that claims
// the tool whose result first named that path, and is otherwise a link to the file.
import { createElement as h } from "react";
import { TOOL_MEDIA_RENDERER_AREA } from "./sdk.mjs";

const mediaLine = /^MEDIA:\s*(?:"([^"]+)"|(\S+))\s*$/;

function Media({ path, turns, contributions }) {
  const fallback = h("a", { href: `file://${path}` }, path.split("/").at(-1));
  const producer = turns.find(({ result }) => Object.values(JSON.parse(result)).join("\n").includes(path));
  const claim = contributions.find(
    ({ area, data }) => area === TOOL_MEDIA_RENDERER_AREA && data.tools.includes(producer?.tool),
  );
  if (!claim) return fallback;
  const { tool: toolName, result, sessionId } = producer;
  const file = { path, name: path.split("/").at(-1), kind: "file", mime: "application/octet-stream" };
  return claim.data.render({ file, toolName, toolCallId: "", args: {}, result, sessionId, fallback }) ?? fallback;
}

export function drawTranscript(turns, contributions) {
  const drawLine = (line, key) => {
    const [, quoted, bare] = mediaLine.exec(line) ?? [];
    const path = quoted ?? bare;
    return path ? h(Media, { key, path, turns, contributions }) : h("p", { key }, line);
  };
  return turns.map(({ reply }, key) => h("div", { key, className: "turn" }, reply.split("\n").map(drawLine)));
}
