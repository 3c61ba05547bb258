import { useState } from "preact/hooks";
import { useFormat } from "../format";
import { t } from "../i18n";
import { TypedInput } from "../parts";
import type { InputProps } from "./input-props";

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
        <TypedInput
          id={id}
          kind="date"
          required={!ask.optional || parts.time !== ""}
          disabled={value === null}
          value={parts.date}
          onValue={(date) => change({ ...parts, date: String(date ?? "") })}
        />
        <TypedInput
          kind="time"
          aria-label={t("Time of day")}
          disabled={value === null}
          value={parts.time}
          onValue={(time) => change({ ...parts, time: String(time ?? "") })}
        />
      </div>
      <small>
        {t("In your time zone in the app. A date alone keeps the time of day that is set, or else means 17:00.")}
      </small>
    </>
  );
}
