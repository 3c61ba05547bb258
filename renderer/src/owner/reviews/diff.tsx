import "./diff.css";

import type { DiffLine } from "../../generated/review";
import { plural, t } from "../../i18n";

/** The lines in which two long texts differ. No changed line is ever folded away. */
export function Diff({ lines }: { lines: DiffLine[] }) {
  return (
    <div class="review-diff">
      {lines.map((line, i) => (
        <Line key={i} {...line} />
      ))}
    </div>
  );
}

function Line({ kind, parts = [], count = 0 }: DiffLine) {
  if (kind === "skipped") return <p data-line={kind}>{plural(count, "{n} unchanged line", "{n} unchanged lines")}</p>;
  const added = kind === "added";
  return (
    <p data-line={kind} data-tone={kind === "same" ? undefined : added ? "success" : "danger"}>
      {kind === "same" ? (
        <span />
      ) : (
        <span role="img" aria-label={added ? t("Line added") : t("Line removed")}>
          {added ? "+" : "−"}
        </span>
      )}
      <span dir="auto">{parts.map(({ text, changed }, i) => (changed ? <mark key={i}>{text}</mark> : text))}</span>
    </p>
  );
}
