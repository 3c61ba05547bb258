import { useState } from "preact/hooks";
import { own } from "../../format";
import type { CellFault, Widget } from "../../generated/view";
import type { TableEditorBody } from "../../generated/widget";
import { say, t } from "../../i18n";
import { Button, LinkButton, PrimaryButton } from "../../parts";
import { type Ahead, typedIn } from "../input/entering";
import { type Edits, isPaste } from "./use-edits";

/** An edit that Graft would not take. It stays, with all that was typed, until it is mended or discarded. */
export function Refused({ refused, edits }: { refused: Ahead; edits: Edits }) {
  const { entry, faults, refusal = "" } = refused;
  const edit = entry.edit ?? { since: 0 };
  const [paste, setPaste] = useState(edit.paste);
  const overwrites = faults?.every(({ conflict }) => conflict) && paste === edit.paste;
  const resend = () => edits.send(entry.key, { ...edit, paste, since: overwrites ? edits.version : edit.since });
  return (
    <div class="graft-alert graft-editor-refused" data-tone="danger">
      <div role="alert">
        <strong>
          {isPaste(edit) ? t("Nothing was pasted.") : t("Not saved: {reason}", { reason: typedIn(entry) })}
        </strong>
        <ul>
          {faults?.map((fault, i) => (
            <li key={i} dir="auto">
              {describe(fault)}
            </li>
          )) ?? <li dir="auto">{refusal}</li>}
        </ul>
      </div>
      {paste !== undefined && <PasteText value={paste} onValue={setPaste} />}
      <div class="graft-editor-tools">
        {overwrites && <Button onClick={resend}>{edit.remove ? t("Remove it anyway") : t("Use mine")}</Button>}
        {!overwrites && (isPaste(edit) || !faults) && <Button onClick={resend}>{t("Try again")}</Button>}
        <Button onClick={() => edits.discard(refused)}>{t("Discard")}</Button>
      </div>
    </div>
  );
}

function describe({ line, column, sentence }: CellFault): string {
  const where = line ? t("Line {line}, {column}", { line, column }) : column;
  return `${where}: ${say(sentence)}`;
}

/** Why some of the cells on screen are not used, each reason once. */
export function Faults({ widget: { fields, body } }: { widget: Widget & { body: TableEditorBody } }) {
  const faults = body.cells.flatMap((cells) =>
    fields.flatMap(({ name, label }) => {
      const sentence = own(cells, name)?.fault;
      return sentence ? [describe({ column: label, sentence })] : [];
    }),
  );
  if (faults.length === 0) return null;
  return (
    <ul class="graft-alert" data-tone="warning">
      {[...new Set(faults)].map((fault) => (
        <li key={fault} dir="auto">
          {fault}
        </li>
      ))}
    </ul>
  );
}

export function PasteBox({ onPaste, onClose }: { onPaste(text: string): void; onClose(): void }) {
  const [text, setText] = useState("");
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    if (text.trim()) onPaste(text);
    onClose();
  };
  return (
    <form class="graft-editor-paste" onSubmit={submit}>
      <p class="graft-muted">
        {t("Copy the cells, with or without their headings, and paste them here or into any cell.")}
      </p>
      <PasteText value={text} onValue={setText} />
      <div class="graft-editor-tools">
        <PrimaryButton type="submit">{t("Save")}</PrimaryButton>
        <LinkButton onClick={onClose}>{t("Cancel")}</LinkButton>
      </div>
    </form>
  );
}

function PasteText({ value, onValue }: { value: string; onValue(text: string): void }) {
  return (
    <textarea
      class="graft-input graft-editor-text"
      wrap="off"
      aria-label={t("What you entered")}
      value={value}
      onInput={({ currentTarget }) => onValue(currentTarget.value)}
    />
  );
}
