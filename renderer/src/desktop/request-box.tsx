import { Button, host, Textarea } from "@hermes/plugin-sdk";
import { useState } from "preact/hooks";
import type { KeyboardEvent } from "react";
import { t } from "../i18n";
import type { ReviseProps } from "../owner/context";
import { Problem } from "./problem";

/** Sends a request to the chat, worded so that the agent reaches for Graft. With a feature, it asks for a revision. */
export function RequestBox({ feature, onSent }: Partial<ReviseProps>) {
  const [text, setText] = useState("");
  const [undelivered, setUndelivered] = useState(false);
  const send = () => {
    if (!text.trim()) return;
    const aim = feature ? `Revise the Graft feature ${feature}` : "With Graft";
    const sent = host.composer?.submit(null, `${aim}: ${text.trim()}`) ?? false;
    setUndelivered(!sent);
    if (!sent) return;
    setText("");
    onSent?.();
  };
  const sendOnEnter = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send();
  };
  const label = feature ? t("What should change?") : t("Ask for a feature");
  return (
    <div class="pane-stack">
      <Textarea
        rows={2}
        dir="auto"
        aria-label={label}
        placeholder={feature ? label : t("Ask for a feature, such as overdue work by owner")}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={sendOnEnter}
      />
      {text.trim() && (
        <Button className="pane-end" size="xs" onClick={send}>
          {t("Send to the chat")}
        </Button>
      )}
      {undelivered && <Problem>{t("No chat took the request. Open one, or type the request there.")}</Problem>}
    </div>
  );
}
