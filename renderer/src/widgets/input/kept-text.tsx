import { useContext, useMemo, useState } from "preact/hooks";
import { t } from "../../i18n";
import { EnterContext, type EntryStore } from "./entering";
import { TextSaver } from "./text-saver";

interface Props {
  widget: string;
  entry: string;
  /** The text as the view has it. */
  kept: string;
  label: string;
  placeholder?: string;
  /** Absent for a single line. */
  rows?: number;
}

/** A text box that saves itself as the owner types. */
export function KeptText({ widget, entry, kept, label, placeholder, rows }: Props) {
  const store = useContext(EnterContext);
  const [, redraw] = useState({});
  const saver = useMemo(() => saverFor(store, widget, entry, kept), [store, widget, entry]);
  saver.onChange = () => redraw({});
  saver.follow(kept);

  const box = {
    "aria-label": label,
    dir: "auto",
    placeholder,
    readOnly: !store,
    value: saver.text,
    onBlur: () => saver.flush(),
    onInput: (event: { currentTarget: { value: string } }) => saver.type(event.currentTarget.value),
  } as const;
  return (
    <div class="graft-kept-text" data-saved={!saver.unsaved}>
      {rows ? (
        <textarea class="graft-input" {...box} rows={rows} />
      ) : (
        <input {...box} type="text" class="graft-input" />
      )}
      <NotSaved reason={saver.refusal} />
    </div>
  );
}

function saverFor(store: EntryStore | undefined, widget: string, key: string, kept: string): TextSaver {
  const name = JSON.stringify([widget, key]);
  const save = async (value: string, base: string) => String((await store?.save({ widget, key, value, base })) ?? "");
  const saver = store?.texts.get(name) ?? new TextSaver(kept, save);
  store?.texts.set(name, saver);
  return saver;
}

export function NotSaved({ reason }: { reason: string }) {
  return reason ? (
    <p class="graft-alert" data-tone="danger" role="alert">
      {t("Not saved: {reason}", { reason })}
    </p>
  ) : null;
}
