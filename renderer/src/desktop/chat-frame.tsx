import * as sdk from "@hermes/plugin-sdk";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { readShown, type Shown } from "../chat/shown";
import { ChatFrameHost } from "./chat-host";
import { usePlugin } from "./root";
import { useStore } from "./store";

/** Beyond this height, in pixels, the view scrolls within the chat. */
const MAX_HEIGHT = 720;
const FIRST_HEIGHT = 48;

/** A result of graft_show in the transcript. It is plain text until Graft answers, and in a chat of another profile. */
export function ShownInChat({ result, file, sessionId, fallback }: sdk.ToolMediaProps) {
  const { profile } = usePlugin();
  const { chatDocument } = useStore(profile);
  const shown = readShown(result);
  if (!shown.text) return fallback;
  if (!chatDocument || shown.scope !== profile.scope) return <pre class="chat-text">{shown.text}</pre>;
  return <Frame key={`${file.path} ${sessionId}`} {...{ chatDocument, shown, sessionId }} path={file.path} />;
}

interface Props {
  chatDocument: string;
  shown: Shown;
  path: string;
  sessionId: string | null;
}

/** The binary supplies the view, and it runs in a sandbox, with none of Hermes' authority. */
function Frame({ chatDocument, shown, path, sessionId }: Props) {
  const plugin = usePlugin();
  const frame = useRef<HTMLIFrameElement>(null);
  const frameHost = useRef<ChatFrameHost>(null);
  const [height, onHeight] = useState(FIRST_HEIGHT);
  useLayoutEffect(() => {
    if (!frame.current) return;
    frameHost.current = new ChatFrameHost(frame.current, { ...plugin, sessionId, path, result: shown, onHeight });
    return frameHost.current.listen();
  }, []);

  const { themeName, resolvedMode } = sdk.useTheme?.() ?? {};
  useEffect(() => {
    // Hermes paints a new theme in an effect of its own, which runs after this one.
    const painted = requestAnimationFrame(() => frameHost.current?.sendLook());
    return () => cancelAnimationFrame(painted);
  }, [themeName, resolvedMode]);

  return (
    <iframe
      ref={frame}
      class="chat-frame"
      title={shown.title ?? "Graft"}
      style={{ height: Math.min(height, MAX_HEIGHT) }}
      sandbox="allow-scripts"
      allow="clipboard-write *"
      srcDoc={chatDocument}
    />
  );
}
