import "../../editing/popup.css";

import { useEffect, useRef, useState } from "preact/hooks";
import { AskInputs } from "../../editing/ask-input";
import { idOf, type Values } from "../../editing/draft";
import { messageOf } from "../../errors";
import type { Item, Review } from "../../generated/review";
import type { AlterForm } from "../../generated/service";
import { t } from "../../i18n";
import { LinkButton, PrimaryButton } from "../../parts/button";
import { saveFile } from "../../session/download";
import { useOwner } from "../context";

interface Props {
  review: Review;
  item: Item;
}

/** Saves the very bytes that an item attaches. They are never drawn in the pane, which runs no one else's markup. */
export function FileButton({ review, item }: Props) {
  const { act } = useOwner();
  const save = async () => {
    const file = (await act({ op: "review_file", id: review.id, item: item.index }))?.file;
    if (file) saveFile(file, "application/octet-stream");
  };
  return (
    <LinkButton name="file" onClick={save}>
      {t("Download and read the file")}
    </LinkButton>
  );
}

/** Asks for other values of one item, and leads to the review that they make. */
export function Altering({ review, item, onClose }: Props & { onClose(): void }) {
  const { client, go } = useOwner();
  const about = { id: review.id, item: item.index };
  const [form, setForm] = useState<AlterForm | undefined>(undefined);
  const [altered, setAltered] = useState<Values>({});
  const [state, setState] = useState<{ busy?: boolean; refusal?: string }>({});
  const refuse = (error: unknown) => setState({ refusal: messageOf(error) });
  const box = useRef<HTMLFormElement>(null);
  useEffect(() => void client.call({ op: "alter_form", ...about }).then((reply) => setForm(reply.form), refuse), []);
  useEffect(() => box.current?.querySelector<HTMLElement>("input, select, textarea")?.focus(), [form]);

  const send = (event: Event) => {
    event.preventDefault();
    if (state.busy) return;
    setState({ busy: true });
    const values = Object.fromEntries(Object.entries(altered).map(([param, value]) => [param, idOf(value) ?? null]));
    client
      .call({ op: "alter", ...about, digest: review.digest, values })
      .then((reply) => go({ section: "reviews", id: reply.review?.id }), refuse);
  };
  return (
    <form
      ref={box}
      class="graft-form review-alter"
      aria-label={t("Alter")}
      onSubmit={send}
      onKeyDown={({ key }) => key === "Escape" && onClose()}
    >
      <AskInputs
        asks={form?.asks ?? []}
        values={{ ...form?.values, ...altered }}
        choices={async (param) => (await client.call({ op: "alter_choices", ...about, param })).choices ?? []}
        onChange={(param, value) => setAltered((now) => ({ ...now, [param]: value }))}
      />
      {state.refusal && (
        <p class="graft-alert" data-tone="danger" role="alert">
          {state.refusal}
        </p>
      )}
      <div class="graft-form-buttons">
        <PrimaryButton type="submit" name="alter" disabled={state.busy || Object.keys(altered).length === 0}>
          {t("Review with these values")}
        </PrimaryButton>
        <LinkButton onClick={onClose}>{t("Cancel")}</LinkButton>
      </div>
    </form>
  );
}
