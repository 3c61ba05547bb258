import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { own, useFormat } from "../format";
import type { Field, Mark, Row } from "../generated/view";
import { t } from "../i18n";
import { PlainButton } from "./button";
import { Changed } from "./changed";
import { Link } from "./link";
import { Markdown } from "./markdown";

interface Props {
  field: Field;
  row: Row | undefined;
  mark?: Mark;
  /** Leaves out links, for a value inside a button. */
  inert?: boolean;
}

export function isBlank(value: unknown): boolean {
  return value === null || value === undefined || value === "" || (Array.isArray(value) && value.length === 0);
}

/** One value of a row, with its format, tone and link. */
export function Value(props: Props) {
  return (
    <Changed was={props.mark?.was} field={props.field}>
      <PlainValue {...props} />
    </Changed>
  );
}

/** A Value that does not say what a draft changes. */
export function PlainValue({ field, row, mark, inert }: Props) {
  const format = useFormat();
  const value = row?.[field.name];
  const rich = own(mark?.rich, field.name);
  if (isBlank(value)) return <span class="graft-muted">–</span>;
  if (rich && field.format === "markdown") return <Markdown nodes={rich} inCell />;
  const piece = (text: string, key: string): ComponentChildren => {
    const linked = <Link href={inert ? undefined : own(mark?.links, key)}>{text}</Link>;
    return field.format === "badge" ? <span class="graft-badge">{linked}</span> : linked;
  };
  const separator = field.format === "badge" ? " " : ", ";
  return (
    <bdi
      class="graft-value"
      data-tone={own(mark?.tones, field.name)}
      title={field.format === "relative" ? format.dateTime(String(value)) : undefined}
    >
      {field.format === "progress" && <Meter share={Number(value)} />}
      {Array.isArray(value)
        ? value.map((item, i) => [i > 0 && separator, piece(format.value(item), `${field.name}/${i}`)])
        : piece(format.label(row, mark, field), field.name)}
    </bdi>
  );
}

/** A Value among many rows, where a long text is folded. */
export function Cell(props: Props) {
  const value = <Value {...props} />;
  return isLong(props.row?.[props.field.name]) ? <Folded>{value}</Folded> : value;
}

function Meter({ share }: { share: number }) {
  return (
    <span class="graft-meter">
      <span style={{ inlineSize: `${Math.min(Math.max(share, 0), 1) * 100}%` }} />
    </span>
  );
}

const FOLD_FROM_CHARACTERS = 400;
const FOLD_FROM_LINES = 10;

function isLong(value: unknown): boolean {
  return (
    typeof value === "string" && (value.length > FOLD_FROM_CHARACTERS || value.split("\n").length > FOLD_FROM_LINES)
  );
}

/** Shows the start of a long text, so that one description does not push the other rows out of view. */
function Folded({ children }: { children: ComponentChildren }) {
  const [open, setOpen] = useState(false);
  return (
    <div class="graft-folded">
      <div>{children}</div>
      <PlainButton aria-expanded={open} onClick={() => setOpen(!open)}>
        {open ? t("Show less") : t("Show more")}
      </PlainButton>
    </div>
  );
}
