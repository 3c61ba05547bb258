import { useFormat } from "../format";
import { drilled, drillKey } from "../parts";
import type { WidgetProps } from "./props";

export function Bar({ widget, state, setState }: WidgetProps) {
  const format = useFormat();
  const [x, y] = widget.fields;
  if (!x || !y) return null;
  const most = Math.max(...widget.rows.map((row) => Number(row[y.name])), 1);
  return (
    <div>
      {widget.rows.map((row, i) => {
        const mark = widget.marks?.[i];
        return (
          <button
            key={mark?.key}
            type="button"
            class="graft-plain"
            style={{ display: "flex", gap: "8px", inlineSize: "100%", paddingBlock: "3px" }}
            disabled={!widget.drills}
            onClick={() => setState(drilled(state, drillKey(y.name, mark?.key ?? "")))}
          >
            <span style={{ inlineSize: "30%" }}>{format.label(row, mark, x)}</span>
            <span style={{ inlineSize: `${(Number(row[y.name]) / most) * 60}%`, background: "var(--graft-primary)" }} />
            {format.value(row[y.name], y)}
          </button>
        );
      })}
    </div>
  );
}
