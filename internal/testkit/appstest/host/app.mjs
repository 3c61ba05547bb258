// A chat made of the official client and host bridge. Its sandbox is stricter than the specification's: it allows only scripts.
import { Client } from "@modelcontextprotocol/client";
import {
  AppBridge,
  getToolUiResourceUri,
  PostMessageTransport,
  RESOURCE_MIME_TYPE,
} from "@modelcontextprotocol/ext-apps/app-bridge";

/** What the specification has a host apply to a view that names no domain. */
const policy =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; connect-src 'none'";
const variables = {
  "--color-background-primary": "light-dark(#fffefc, #26262a)",
  "--color-text-primary": "light-dark(#1f1e1d, #f2f1ec)",
  "--color-text-secondary": "light-dark(#5f5e5a, #b4b2aa)",
  "--font-sans": "system-ui, sans-serif",
};
const dark = matchMedia("(prefers-color-scheme: dark)");
const theme = () => (dark.matches ? "dark" : "light");

const transport = {
  async start() {},
  async close() {},
  async send(message) {
    const reply = await fetch("/rpc", { method: "POST", body: JSON.stringify(message) });
    void reply.text().then((text) => text && transport.onmessage(JSON.parse(text)));
  },
};
const info = { name: "test-chat", version: "1" };
const extensions = { "io.modelcontextprotocol/ui": { mimeTypes: [RESOURCE_MIME_TYPE] } };
const client = new Client(info, { capabilities: { extensions } });
await client.connect(transport);
const { tools } = await client.listTools();
const uri = getToolUiResourceUri(tools.find(({ name }) => name === "graft_show"));
const [resource] = (await client.readResource({ uri })).contents;

const viewStates = new Map();
const transcript = document.querySelector("main");

function say(text) {
  transcript.append(Object.assign(document.createElement("p"), { className: "user", textContent: text }));
}

function bridgeFor(frame, result) {
  const capabilities = { serverTools: {}, openLinks: {}, message: { text: {} }, viewState: { maxBytes: 64_000 } };
  const hostContext = {
    theme: theme(),
    styles: { variables },
    locale: host.locale,
    containerDimensions: { maxHeight: 800 },
    viewState: viewStates.get(result) ?? null,
  };
  const bridge = new AppBridge(client, info, capabilities, { hostContext });
  dark.addEventListener("change", () => frame.isConnected && bridge.sendHostContextChange({ theme: theme() }));
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: {} });
    await bridge.sendToolResult({ content: [{ type: "text", text: result }] });
  };
  bridge.onsizechange = ({ height }) => {
    frame.style.height = `${Math.min(height, 800)}px`;
  };
  bridge.onsetviewstate = async ({ state }) => {
    viewStates.set(result, state);
    return {};
  };
  bridge.onopenlink = async ({ url }) => {
    host.links.push(url);
    return {};
  };
  bridge.onmessage = async ({ content }) => {
    if (host.refusing) return { isError: true };
    host.messages.push(content[0].text);
    say(content[0].text);
    return {};
  };
  return bridge;
}

/** What a test sets and reads. While `refusing`, the chat takes no message. */
const host = {
  messages: [],
  links: [],
  refusing: false,
  locale: "en-US",
  say,
  async show(args) {
    const result = (await client.callTool({ name: "graft_show", arguments: args })).content[0].text;
    await host.draw(result);
    return result;
  },
  async draw(result) {
    const frame = transcript.appendChild(Object.assign(document.createElement("iframe"), { title: "Graft" }));
    frame.sandbox = "allow-scripts";
    await bridgeFor(frame, result).connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
    frame.srcdoc = resource.text.replace(
      "<title>",
      `<meta http-equiv="Content-Security-Policy" content="${policy}"><title>`,
    );
  },
  clear: () => transcript.replaceChildren(),
};
window.host = host;
