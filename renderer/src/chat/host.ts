import { App, applyDocumentTheme, applyHostStyleVariables } from "@modelcontextprotocol/ext-apps";
import type { File, Reply, Request } from "../generated/page";
import { t } from "../i18n";
import { NO_PANE, OWN_PANE, PAGE_TOOL, readShown, type Shown } from "./shown";

type ToolResult = Awaited<ReturnType<App["callServerTool"]>>;

/** A host may ask the person before it sends their message, and a late yes must not be taken for a failure. */
const MESSAGE_TIMEOUT_MS = 600_000;

/** The program around the view, spoken to in the MCP Apps protocol. It stands in for the network, storage and windows. */
export class ChatHost {
  private readonly app = new App({ name: "Graft", version: "1" }, { availableDisplayModes: ["inline", "fullscreen"] });

  /** The result of the call of graft_show that is drawn here. A cancelled call has an empty one. */
  readonly shown = new Promise<Shown>((resolve) => {
    this.app.addEventListener("toolresult", (result) => resolve(readShown(textOf(result))));
    this.app.addEventListener("toolcancelled", () => resolve({}));
  });

  async connect(onTeardown: () => void): Promise<void> {
    this.app.addEventListener("hostcontextchanged", () => this.followLook());
    this.app.onteardown = () => {
      onTeardown();
      return {};
    };
    await this.app.connect();
    this.followLook();
  }

  get locale(): string {
    return this.app.getHostContext()?.locale ?? navigator.language;
  }

  /** What this view saved when it was last open, in a host that keeps that. */
  get saved(): Record<string, string> {
    return { ...this.app.getHostContext()?.viewState } as Record<string, string>;
  }

  /** Where the host does not keep it, it lasts as long as the view. */
  save(stored: Record<string, string>): void {
    if (this.app.getHostCapabilities()?.viewState) this.app.setViewState(stored).catch(() => {});
  }

  async call(request: Request): Promise<Reply> {
    const result = await this.app.callServerTool({ name: PAGE_TOOL, arguments: { ...request } });
    if (result.isError) throw new Error(textOf(result) || t("Graft did not answer."));
    return JSON.parse(textOf(result));
  }

  /** Sends text to the chat as the person's own message. */
  async sendMessage(text: string): Promise<void> {
    const content = [{ type: "text" as const, text }];
    const { isError } = await this.app.sendMessage({ role: "user", content }, { timeout: MESSAGE_TIMEOUT_MS });
    if (isError) throw new Error(t("The chat did not take the message."));
  }

  /** Says whether the host opened it. */
  async openLink(url: string): Promise<boolean> {
    if (url.startsWith(NO_PANE) && !this.app.getHostCapabilities()?.experimental?.[OWN_PANE]) return false;
    return succeeds(this.app.openLink({ url }));
  }

  /** Says whether the host saved it. */
  saveFile({ name, text }: File, mimeType: string): Promise<boolean> {
    const resource = { uri: `file:///${encodeURIComponent(name)}`, mimeType, text };
    return succeeds(this.app.downloadFile({ contents: [{ type: "resource", resource }] }));
  }

  private followLook(): void {
    const { theme, styles, safeAreaInsets } = this.app.getHostContext() ?? {};
    if (theme) applyDocumentTheme(theme);
    if (styles?.variables) applyHostStyleVariables(styles.variables);
    const { top = 0, right = 0, bottom = 0, left = 0 } = safeAreaInsets ?? {};
    document.body.style.padding = `${top}px ${right}px ${bottom}px ${left}px`;
  }
}

function textOf({ content }: Pick<ToolResult, "content">): string {
  return content.find((part) => part.type === "text")?.text ?? "";
}

function succeeds(request: Promise<{ isError?: boolean }>): Promise<boolean> {
  return request.then(
    ({ isError }) => !isError,
    () => false,
  );
}
