import { useState } from "preact/hooks";
import { t } from "../i18n";
import type { InputProps } from "./ask-input";

/** A date with an optional time of day. Both stay text, so the browser's own zone never touches them. */
export function TimeInput({ id, ask, value, onChange }: InputProps) {
  const text = typeof value === "string" ? value : "";
  const [parts, setParts] = useState({ date: text.slice(0, 10), time: text.slice(11, 16) });
  const change = (next: typeof parts) => {
    setParts(next);
    onChange(next.date ? `${next.date} ${next.time}`.trim() : undefined);
  };
  return (
    <>
      <div class="graft-ask-time">
        <input
          id={id}
          type="date"
          max="9999-12-31"
          required={!ask.optional || parts.time !== ""}
          disabled={value === null}
          defaultValue={parts.date}
          onInput={(event) => change({ ...parts, date: event.currentTarget.value })}
        />
        <input
          type="time"
          aria-label={t("Time of day")}
          disabled={value === null}
          defaultValue={parts.time}
          onInput={(event) => change({ ...parts, time: event.currentTarget.value })}
        />
      </div>
      <small>{t("A date alone means 17:00.")}</small>
    </>
  );
}
