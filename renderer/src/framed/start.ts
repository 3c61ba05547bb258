import { type ChangeRequest, sendChangesWith } from "../finding/change-request";
import type { Reply, Request } from "../generated/owner";
import { mountOwner } from "../owner/mount";
import { onLinkClick } from "./links";
import type { FromFrame, ToFrame } from "./messages";
import { FrameStorage } from "./storage";

/** Draws the board in a sandboxed frame, which has no network, storage or windows: its parent stands in for each. */
export function startFramed(): void {
  const waiting = new Map<number, (reply: Reply) => void>();
  let lastId = 0;
  let storage: FrameStorage | undefined;
  let go: ReturnType<typeof mountOwner> | undefined;
  const ask = (question: { request: Request } | { change: ChangeRequest }) =>
    new Promise<Reply>((resolve) => {
      waiting.set(++lastId, resolve);
      tell({ id: lastId, ...question });
    });
  sendChangesWith(async (change) => {
    const { error } = await ask({ change });
    if (error) throw new Error(error);
    return "offered";
  });

  addEventListener("message", ({ source, data }: MessageEvent<ToFrame>) => {
    if (source !== parent) return;
    if ("reply" in data) {
      waiting.get(data.id)?.(data.reply);
      waiting.delete(data.id);
    } else if ("key" in data) {
      storage?.receive(data);
    } else if ("stored" in data) {
      storage = new FrameStorage(data.stored, tell);
      Object.defineProperty(window, "localStorage", { value: storage });
      go = mountOwner(
        document.body.appendChild(document.createElement("div")),
        (request) => ask({ request }),
        data.locale,
      );
      go(data.feature ? { section: "board", id: data.feature } : undefined);
    } else if ("feature" in data) {
      go?.({ section: "board", id: data.feature });
    }
  });
  onLinkClick((link) => tell({ link }));
  tell({ ready: true });
}

function tell(message: FromFrame): void {
  parent.postMessage(message, "*");
}
