import { useContext, useEffect, useState } from "preact/hooks";
import { t } from "../../i18n";
import { EnterContext } from "./entering";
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

const pauseMs = 500;
const retryMs = 3000;

/** A text box that saves itself as the owner types. */
export function KeptText({ widget, entry, kept, label, placeholder, rows }: Props) {
  const enter = useContext(EnterContext);
  const [, redraw] = useState({});
  const save = async (value: string, base: string) =>
    String((await enter?.({ widget, key: entry, value, base })) ?? "");
  const [saver] = useState(() => new TextSaver(kept, save, () => redraw({})));
  saver.follow(kept);

  useEffect(() => {
    if (!saver.unsaved) return;
    const timer = setInterval(() => saver.flush(), saver.refusal ? retryMs : pauseMs);
    const holdPage = (event: Event) => {
      void saver.flush();
      event.preventDefault();
    };
    addEventListener("beforeunload", holdPage);
    return () => {
      clearInterval(timer);
      removeEventListener("beforeunload", holdPage);
    };
  }, [saver.unsaved, saver.refusal]);
  useEffect(() => () => void saver.flush(), []);

  const box = {
    "aria-label": label,
    dir: "auto",
    placeholder,
    readOnly: !enter,
    value: saver.text,
    onBlur: () => saver.flush(),
    onInput: (event: { currentTarget: { value: string } }) => {
      saver.text = event.currentTarget.value;
      redraw({});
    },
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

export function NotSaved({ reason }: { reason: string }) {
  return reason ? (
    <p class="graft-alert" data-tone="danger" role="alert">
      {t("Not saved: {reason}", { reason })}
    </p>
  ) : null;
}
