import { useState } from "preact/hooks";
import { useFormat } from "../format";
import { t } from "../i18n";
import type { InputProps } from "./ask-input";

/** A date with an optional time of day. Both stay text, so the browser's own zone never touches them. */
export function TimeInput({ id, ask, value, onChange }: InputProps) {
  const format = useFormat();
  const given = typeof value === "string" ? value : "";
  const text = given.includes("T") ? format.wall(given) : given;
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
          class="graft-input"
          max="9999-12-31"
          required={!ask.optional || parts.time !== ""}
          disabled={value === null}
          defaultValue={parts.date}
          onInput={(event) => change({ ...parts, date: event.currentTarget.value })}
        />
        <input
          type="time"
          class="graft-input"
          aria-label={t("Time of day")}
          disabled={value === null}
          defaultValue={parts.time}
          onInput={(event) => change({ ...parts, time: event.currentTarget.value })}
        />
      </div>
      <small>{t("In your time zone in the app. A date alone means 17:00.")}</small>
    </>
  );
}
