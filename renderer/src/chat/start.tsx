import "../theme";
import "./chat.css";

import { render } from "preact";
import { promptFor, sendChangesWith } from "../finding/change-request";
import { onLinkClick } from "../framed/links";
import type { Request } from "../generated/page";
import { t } from "../i18n";
import { Client, loadLanguage } from "../session";
import { saveFilesWith } from "../session/download";
import { adoptStyles } from "../theme/adopt";
import { ChatHost } from "./host";
import { replaceStorage, submitFormsByScript, watchVisibility } from "./sandbox";
import { NO_PANE } from "./shown";
import { ChatView, type Remark } from "./view";

/** Slower than a page's, because every request passes through the host, and in Hermes costs a process. */
const POLL_MS = 3_000;

/** Draws a result of graft_show in a chat's sandboxed frame. */
export async function startInChat(): Promise<void> {
  const host = new ChatHost();
  const root = document.body.appendChild(document.createElement("main"));
  const onScreen = watchVisibility();
  const state: Omit<Parameters<typeof ChatView>[0], "client" | "host" | "onDismiss"> = { pane: NO_PANE };
  let closed = false;

  const client = new Client(send, undefined, POLL_MS);
  async function send(request: Request) {
    if (request.watch) await onScreen();
    const reply = await host.call(request);
    const pane = reply.pane ?? NO_PANE;
    if (!reply.error && pane !== state.pane) draw({ pane });
    return reply;
  }
  function draw(change: Partial<typeof state>): void {
    Object.assign(state, change);
    const dismiss = () => draw({ remark: undefined });
    render(closed ? null : <ChatView {...state} client={client} host={host} onDismiss={dismiss} />, root);
  }

  adoptStyles(document);
  submitFormsByScript();
  onLinkClick(async (link) => draw({ remark: (await host.openLink(link)) ? undefined : remarkOn(link) }));
  saveFilesWith(async (file, type) => {
    if (!(await host.saveFile(file, type))) draw({ remark: { text: t("This chat did not save the file.") } });
  });
  sendChangesWith(async (request) => {
    await host.sendMessage(promptFor(request));
    return "sent";
  });
  await host.connect(() => {
    closed = true;
    draw({});
  });
  replaceStorage(host.saved, (stored) => host.save(stored));
  document.documentElement.lang = host.locale;
  await loadLanguage(client, host.locale);
  draw({});
  draw({ shown: await host.shown });
}

/** What to do instead of following a link that the host did not open. */
function remarkOn(link: string): Remark {
  if (link.startsWith(NO_PANE))
    return { text: t("Graft's pane is not running. Start it in a terminal:"), toCopy: "graft serve --open" };
  return { text: t("This chat did not open the link. Copy it into your browser:"), toCopy: link };
}
