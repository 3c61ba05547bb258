import { useEffect, useRef, useState } from "preact/hooks";
import type { Review } from "../../generated/review";
import { t } from "../../i18n";
import { LinkButton, PrimaryButton } from "../../parts/button";
import { useOwner } from "../context";

/** Rejects a review with words for the agent. What was typed stays until Graft has it. */
export function NoteForm({ review, onClose }: { review: Review; onClose(): void }) {
  const { act, tellAgent } = useOwner();
  const [note, setNote] = useState("");
  const [busy, setBusy] = useState(false);
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => box.current?.focus(), []);
  const send = async (event: Event) => {
    event.preventDefault();
    if (busy || !note.trim()) return;
    setBusy(true);
    const rejected = await act({ op: "reject", id: review.id, note });
    setBusy(false);
    if (!rejected) return;
    tellAgent?.(`I rejected the Graft review ${review.id}: ${note.trim()}`);
    onClose();
  };
  return (
    <form class="review-bar review-note" onSubmit={send} onKeyDown={({ key }) => key === "Escape" && onClose()}>
      <label>
        {t("What should the agent do differently?")}
        <textarea
          ref={box}
          class="graft-input"
          dir="auto"
          rows={2}
          required
          value={note}
          onInput={(event) => setNote(event.currentTarget.value)}
        />
      </label>
      <LinkButton onClick={onClose}>{t("Cancel")}</LinkButton>
      <PrimaryButton type="submit" name="send-note" disabled={busy}>
        {t("Reject with this note")}
      </PrimaryButton>
    </form>
  );
}
