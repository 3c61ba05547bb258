import type { Entering } from "./entering";

interface Props {
  entering: Entering;
  entry: string;
  /** The text as the view has it. */
  kept: string;
  label: string;
  placeholder?: string;
  /** Absent for a single line. */
  rows?: number;
}

/** A text box that saves itself as the owner types. */
export function KeptText({ entering, entry, kept, label, placeholder, rows }: Props) {
  const { enabled, ahead, unsaved, enter } = entering;
  const text = String(ahead.get(entry) ?? kept);
  const box = {
    "aria-label": label,
    dir: "auto",
    placeholder,
    readOnly: !enabled,
    value: text,
    onInput: (event: { currentTarget: { value: string } }) => enter(entry, event.currentTarget.value, text),
  } as const;
  return (
    <div class="graft-kept-text" data-saved={!unsaved.some((other) => other.entry.key === entry)}>
      {rows ? (
        <textarea class="graft-input" {...box} rows={rows} />
      ) : (
        <input {...box} type="text" class="graft-input" />
      )}
    </div>
  );
}
