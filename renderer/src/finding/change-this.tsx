import { useEffect, useRef, useState } from "preact/hooks";
import { Popup } from "../editing/popup";
import { t } from "../i18n";
import { Button, IconButton, LinkButton, PrimaryButton } from "../parts/button";
import { copied } from "../session/clipboard";
import { changeSender, MAX_WISH, promptFor } from "./change-request";

interface Props {
  feature: string;
  /** Names the feature, where the button stands in a list and not under its title. */
  title?: string;
}

/** "Change this…": asks what should change, and takes that to the agent. Hermes' pane runs this on React too. */
export function ChangeThis({ feature, title }: Props) {
  const [anchor, setAnchor] = useState<HTMLElement | undefined>(undefined);
  const label = t("Change this…");
  const open = (event: { currentTarget: HTMLElement }) => setAnchor(event.currentTarget);
  return (
    <>
      {title ? (
        <Button aria-label={`${label}: ${title}`} onClick={open}>
          {label}
        </Button>
      ) : (
        <IconButton icon="edit" label={label} onClick={open} />
      )}
      {anchor && <ChangeForm anchor={anchor} feature={feature} onClose={() => setAnchor(undefined)} />}
    </>
  );
}

type Outcome = "sent" | "offered" | "copied" | "unsent" | "uncopied";

const outcomes: Record<Outcome, () => string> = {
  sent: () => t("Sent to the chat."),
  offered: () => t("The request is in the Graft pane in Hermes. Send it from there."),
  copied: () => t("Copied. Paste it into a chat with your agent."),
  unsent: () => t("No chat took the request. Copy it, and paste it into one."),
  uncopied: () => t("The browser did not let Graft copy this. It is selected, so copy it yourself."),
};

function ChangeForm({ anchor, feature, onClose }: { anchor: HTMLElement; feature: string; onClose(): void }) {
  const [wish, setWish] = useState("");
  const [outcome, setOutcome] = useState<Outcome | undefined>(undefined);
  const busy = useRef(false);
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => void (outcome === "uncopied" && box.current?.select()), [outcome]);

  const prompt = promptFor({ feature, wish });
  const send = changeSender();
  const once = (run: () => Promise<Outcome>) => async () => {
    if (busy.current || !wish.trim()) return;
    busy.current = true;
    setOutcome(await run());
    busy.current = false;
  };
  const copy = once(async () => ((await copied(Promise.resolve(prompt))) ? "copied" : "uncopied"));
  const submit = send ? once(() => send({ feature, wish }).catch(() => "unsent")) : copy;
  const isOver = outcome !== undefined && outcome !== "unsent";
  const submitOnEnter = (event: KeyboardEvent & { nativeEvent?: KeyboardEvent }) => {
    if (event.key !== "Enter" || event.shiftKey || (event.nativeEvent ?? event).isComposing || isOver) return;
    event.preventDefault();
    void submit();
  };
  return (
    <Popup anchor={anchor} label={t("Change this…")} holding={wish !== "" && !isOver} onClose={onClose}>
      <div class="graft-form">
        <label class="graft-ask">
          {t("What should change?")}
          <textarea
            ref={box}
            class="graft-input"
            dir="auto"
            rows={3}
            maxLength={MAX_WISH}
            readOnly={isOver}
            value={outcome === "uncopied" ? prompt : wish}
            onInput={(event) => setWish(event.currentTarget.value)}
            onKeyDown={submitOnEnter}
          />
        </label>
        <p role="status" class={outcome ? undefined : "graft-unseen"}>
          {outcome && outcomes[outcome]()}
        </p>
        <div class="graft-form-buttons">
          {!isOver && (
            <PrimaryButton disabled={!wish.trim()} onClick={submit}>
              {send ? t("Send to the chat") : t("Copy for your agent")}
            </PrimaryButton>
          )}
          {!isOver && send && (
            <Button disabled={!wish.trim()} onClick={copy}>
              {t("Copy for your agent")}
            </Button>
          )}
          <LinkButton onClick={onClose}>{isOver ? t("Close") : t("Cancel")}</LinkButton>
        </div>
      </div>
    </Popup>
  );
}
