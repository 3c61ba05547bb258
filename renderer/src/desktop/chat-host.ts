import { host, type PluginContext } from "@hermes/plugin-sdk";
import type { McpUiHostContext, McpUiInitializeResult } from "@modelcontextprotocol/ext-apps";
import { NO_PANE, OWN_PANE, PAGE_TOOL } from "../chat/shown";
import { messageOf } from "../errors";
import { saveFile } from "../session/download";
import type { Profile } from "./profile";

/** How many views' choices and unsent edits are kept, and how large each may be. */
const KEPT_STATES = 30;
const MAX_STATE_BYTES = 64_000;

/** Hermes' name for each of the standard variables that the view reads. */
const themeVariables = {
  "--color-background-primary": "--ui-bg-elevated",
  "--color-text-primary": "--ui-text-primary",
  "--color-text-secondary": "--ui-text-secondary",
  "--color-border-primary": "--ui-stroke-primary",
  "--color-border-secondary": "--ui-stroke-secondary",
};

/** One result of graft_show in one chat. */
export interface Showing {
  ctx: PluginContext;
  profile: Profile;
  locale: string;
  sessionId: string | null;
  /** The path of the result's file, which no other result has. */
  path: string;
  result: object;
  onHeight(height: number): void;
}

// biome-ignore lint/suspicious/noExplicitAny: each handler names the parameters of its own method
type Handlers = Record<string, (params: any) => unknown>;
type States = Record<string, Record<string, unknown>>;

/**
 * Hermes does not speak MCP Apps, so the plugin is the host of the same view that MCP hosts draw. It answers only what
 * that view asks, and cannot use the package's own bridge, since Hermes installs no plugin that can evaluate text.
 */
export class ChatFrameHost {
  constructor(
    private readonly frame: HTMLIFrameElement,
    private readonly showing: Showing,
  ) {}

  /** Answers the frame until the function returned is called. */
  listen(): () => void {
    const receive = ({ source, data }: MessageEvent) => {
      if (source && source === this.frame.contentWindow && data?.method) void this.answer(data);
    };
    addEventListener("message", receive);
    return () => removeEventListener("message", receive);
  }

  sendLook(): void {
    this.post({ method: "ui/notifications/host-context-changed", params: this.look() });
  }

  private async answer({ id, method, params }: { id?: number; method: string; params?: unknown }): Promise<void> {
    try {
      if (!Object.hasOwn(this.handlers, method)) throw new Error(`${method} is not supported`);
      const result = (await this.handlers[method]?.(params)) ?? {};
      if (id !== undefined) this.post({ id, result });
    } catch (failure) {
      if (id !== undefined) this.post({ id, error: { code: -32603, message: messageOf(failure) } });
    }
  }

  private readonly handlers: Handlers = {
    "ui/initialize": ({ protocolVersion }: { protocolVersion: string }): McpUiInitializeResult => ({
      protocolVersion,
      hostInfo: { name: "Graft for Hermes Desktop", version: "1" },
      hostCapabilities: {
        experimental: { [OWN_PANE]: {} },
        serverTools: {},
        openLinks: {},
        downloadFile: {},
        message: { text: {} },
        viewState: { maxBytes: MAX_STATE_BYTES },
      },
      hostContext: { ...this.look(), locale: this.showing.locale, viewState: this.states()[this.showing.path] ?? null },
    }),
    "ui/notifications/initialized": () => {
      this.post({ method: "ui/notifications/tool-input", params: { arguments: {} } });
      this.post({ method: "ui/notifications/tool-result", params: asContent(this.showing.result) });
    },
    "ui/notifications/size-changed": ({ height }: { height: number }) => this.showing.onHeight(height),
    "tools/call": async (call: { name: string; arguments: object }) => {
      if (call.name !== PAGE_TOOL) throw new Error(`a view may call only ${PAGE_TOOL}`);
      const { chat } = await this.showing.profile.backend.call("/chat", call.arguments);
      if (chat?.proposal) void this.showing.profile.refresh();
      // The pane is Hermes' own, even while graft serve runs another.
      return asContent({ ...chat, pane: undefined });
    },
    "ui/message": ({ content }: { content: Array<{ text: string }> }) => {
      const { sessionId } = this.showing;
      // With no id, Hermes would send it to whichever chat has the focus.
      const sent = sessionId && host.composer?.submit(sessionId, content.map(({ text }) => text).join("\n"));
      return { isError: !sent };
    },
    "ui/open-link": async ({ url }: { url: string }) => {
      if (url.startsWith(NO_PANE)) return this.openReview(new URLSearchParams(url.split("#")[1]).get("review"));
      return { isError: !(/^https?:\/\//.test(url) && (await this.showing.ctx.os.openExternal(url))) };
    },
    "ui/download-file": ({
      contents,
    }: {
      contents: Array<{ resource: Record<"uri" | "mimeType" | "text", string> }>;
    }) => {
      for (const { resource } of contents) {
        const name = decodeURIComponent(resource.uri.slice("file:///".length));
        saveFile({ name, text: resource.text }, resource.mimeType);
      }
    },
    "ui/set-view-state": ({ state }: { state: Record<string, unknown> }) => {
      const { ctx, path } = this.showing;
      const others = Object.entries(this.states()).filter(([other]) => other !== path);
      ctx.storage.set(this.statesKey(), Object.fromEntries([...others, [path, state]].slice(-KEPT_STATES)));
    },
  };

  private openReview(id: string | null): void {
    this.showing.profile.set({ reading: id ?? undefined });
    host.revealPane?.("graft:pane");
  }

  private look(): McpUiHostContext {
    const style = getComputedStyle(this.frame);
    const given = Object.entries(themeVariables).map(([name, own]) => [name, style.getPropertyValue(own)]);
    const variables = Object.fromEntries([...given.filter(([, value]) => value), ["--font-sans", style.fontFamily]]);
    // Where Hermes allows both schemes, the frame follows the system as Hermes does.
    const theme = (["light", "dark"] as const).find((scheme) => scheme === style.colorScheme);
    return { theme, styles: { variables } };
  }

  private statesKey(): string {
    return `chat.${this.showing.profile.scope}`;
  }

  private states(): States {
    return this.showing.ctx.storage.get<States>(this.statesKey(), {});
  }

  private post(message: object): void {
    this.frame.contentWindow?.postMessage({ jsonrpc: "2.0", ...message }, "*");
  }
}

function asContent(value: object) {
  return { content: [{ type: "text", text: JSON.stringify(value) }] };
}
