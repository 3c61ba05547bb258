import { Button, host } from "@hermes/plugin-sdk";
import { useState } from "preact/hooks";
import { type ChangeRequest, promptFor } from "../finding/change-request";
import { t } from "../i18n";
import { Problem } from "./problem";
import { usePlugin } from "./root";

/** Says whether the chat that the owner is typing in took the text, as their own message. */
export function submitToChat(text: string): boolean {
  return host.composer?.submit(null, text) ?? false;
}

/** A request from "Change this…" in a page. Any script there could have written it, so the owner reads it and sends it here. */
export function OfferedChange({ request }: { request: ChangeRequest }) {
  const { profile } = usePlugin();
  const [undelivered, setUndelivered] = useState(false);
  const prompt = promptFor(request);
  const discard = () => profile.set({ offeredChange: undefined });
  const send = () => (submitToChat(prompt) ? discard() : setUndelivered(true));
  return (
    <section class="pane-card pane-stack pane-offer" aria-label={t("Change this…")}>
      <p>{t("Send this to the chat as your message?")}</p>
      <blockquote dir="auto">{prompt}</blockquote>
      {undelivered && <Problem>{t("No chat took the request. Open one, or type the request there.")}</Problem>}
      <div class="pane-row">
        <Button size="xs" onClick={send}>
          {t("Send to the chat")}
        </Button>
        <Button size="xs" variant="secondary" onClick={discard}>
          {t("Discard")}
        </Button>
      </div>
    </section>
  );
}
