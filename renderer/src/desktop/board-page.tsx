import type { PluginContext } from "@hermes/plugin-sdk";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../errors";
import type { Changed, FromFrame, Stored, ToFrame } from "../framed/messages";
import type { Op, Reply, Request } from "../generated/owner";
import { t } from "../i18n";
import { POLL_MS } from "./backend";
import { Problem } from "./problem";
import type { Profile } from "./profile";
import { usePlugin } from "./root";
import { useStore } from "./store";

export const BOARD_PATH = "/graft";

/** What the board may ask for. Reviews are decided in the pane alone. */
const boardOps: Op[] = [
  "overview",
  "page",
  "enter",
  "templates",
  "add_template",
  "history",
  "restore",
  "rename",
  "reorder",
  "group",
  "hide",
  "archive",
  "export",
  "import",
  "watches",
  "mute",
];

/** Graft's own board. The binary supplies it, and it runs in a sandbox, with none of Hermes' authority. */
export function BoardPage() {
  const { ctx, profile, locale } = usePlugin();
  const frame = useRef<HTMLIFrameElement>(null);
  const [board, setBoard] = useState<{ document?: string; error?: string }>({});

  const send = (message: ToFrame) => frame.current?.contentWindow?.postMessage(message, "*");
  const wanted = useStore(profile).board;
  useEffect(() => void (wanted?.feature && send({ feature: wanted.feature })), [wanted]);

  useEffect(() => {
    const name = `board.${profile.scope}`;
    const read = () => ctx.storage.get<Stored["stored"]>(name, {});
    // The board may be open in several windows. Each saves only the key that it changed, and tells the others.
    const others = new BroadcastChannel(`graft.${name}`);
    others.onmessage = ({ data }: MessageEvent<Changed>) => send(data);
    const save = ({ stored, key }: Stored) => {
      if (key === undefined) return ctx.storage.set(name, stored);
      const { [key]: _, ...rest } = read();
      const value = stored[key];
      ctx.storage.set(name, value === undefined ? rest : { ...rest, [key]: value });
      others.postMessage({ key, value } satisfies Changed);
    };
    const receive = async ({ source, data }: MessageEvent<FromFrame>) => {
      if (!source || source !== frame.current?.contentWindow) return;
      if ("request" in data) send({ id: data.id, reply: await answer(profile, data.request) });
      else if ("change" in data)
        send({
          id: data.id,
          reply: profile.offerChange(data.change) ? {} : { error: "the pane did not take the request" },
        });
      else if ("stored" in data) save(data);
      else if ("link" in data) await openOnTheWeb(ctx, data.link);
      else if ("ready" in data) send({ locale, stored: read(), feature: profile.state.board?.feature });
    };
    addEventListener("message", receive);
    return () => {
      removeEventListener("message", receive);
      others.close();
    };
  }, [ctx, profile, locale]);

  // Tried until Graft answers, since the board may hold entries that are waiting to be saved.
  useEffect(() => {
    if (board.document) return;
    const load = () =>
      profile.backend.call("/board").then(
        ({ board }) => setBoard({ document: board }),
        (error: unknown) => setBoard({ error: messageOf(error) }),
      );
    const timer = setTimeout(load, board.error ? POLL_MS : 0);
    return () => clearTimeout(timer);
  }, [profile, board]);

  if (!board.document) return <div class="graft-pane">{board.error && <Problem>{board.error}</Problem>}</div>;
  return (
    <iframe
      ref={frame}
      class="pane-board"
      title={t("Board")}
      sandbox="allow-scripts allow-forms allow-downloads allow-modals"
      allow="clipboard-write *"
      srcDoc={board.document}
    />
  );
}

/** Hermes opens no other program's address, so a link into Discord goes by way of its web site. */
async function openOnTheWeb(ctx: PluginContext, link: string): Promise<void> {
  const address = link.replace(/^discord:\/\/-\//, "https://discord.com/");
  if (/^https?:\/\//.test(address)) await ctx.os.openExternal(address);
}

async function answer(profile: Profile, request: Request): Promise<Reply> {
  if (!boardOps.includes(request.op)) return { error: t("Reviews are decided in the Graft pane.") };
  return profile.backend.call("/owner", request).then(
    ({ owner }) => owner ?? {},
    (error: unknown) => ({ error: messageOf(error) }),
  );
}
