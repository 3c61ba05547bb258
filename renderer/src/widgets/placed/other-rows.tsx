import type { Widget } from "../../generated/view";
import type { Face } from "../../generated/widget";
import { Details, Name } from "./face";

interface Props {
  widget: Widget & { body: { face: Face } };
  title: string;
  /** Each row's position, and any words that lead its details. */
  rows: Array<{ index: number; lead?: string }>;
}

/** Lists the rows that a drawing has no place for. On paper and in a report, nobody can move the window to them. */
export function OtherRows({ widget, title, rows }: Props) {
  if (rows.length === 0) return null;
  return (
    <div class="graft-other-rows">
      <strong>{title}</strong>
      <ul>
        {rows.map(({ index, lead }) => (
          <li key={index} class="graft-tile" data-tone={widget.marks?.[index]?.tone}>
            <Name widget={widget} index={index} />
            <Details widget={widget} index={index} lead={lead} />
          </li>
        ))}
      </ul>
    </div>
  );
}
