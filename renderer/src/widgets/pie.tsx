import "./pie.css";

import { useState } from "preact/hooks";
import { type Format, own, useFormat } from "../format";
import type { Field } from "../generated/view";
import type { PieBody } from "../generated/widget";
import { plural, t } from "../i18n";
import { drilled, drillKey, Link, PlainButton, toggled } from "../parts";
import { ink } from "./chart/ink";
import { nameOf } from "./chart/model";
import type { WidgetProps } from "./props";

const HOLE = 0.62;
/** The key of the slice that stands for all the minor ones. No mark has it. */
const REST = "";

/** A row as a slice and as a line of the legend. */
interface Part {
  key: string;
  name: string;
  link?: string;
  figure: string;
  share: number;
  off?: boolean;
  minor?: boolean;
  picked?: boolean;
  style: Record<string, string>;
  open?: () => void;
}

/** A pie, or with the type donut, a ring around the total. The legend is its form for keyboards and screen readers. */
export function Pie(props: WidgetProps<PieBody>) {
  const { widget } = props;
  const format = useFormat();
  const [hovered, hover] = useState<string>();
  const [restOpen, setRestOpen] = useState(props.readOnly);
  const { major, minor, rest } = useParts(props);
  const drawn = minor.length > 0 ? [...major, { ...rest, open: () => setRestOpen(!restOpen) }] : major;
  const current = drawn.find(({ key }) => key === hovered) ?? drawn.find(({ picked }) => picked);
  const total = format.value(widget.body.sum, widget.fields.at(-1));
  const hole = widget.type === "donut" ? HOLE : 0;
  let turned = 0;
  return (
    <div class="graft-pie" onPointerLeave={() => hover(undefined)}>
      <div class="graft-pie-figure" aria-hidden="true">
        <svg viewBox="-1 -1 2 2" aria-hidden="true">
          {widget.body.sum === 0 && <path d={sector(0, 1, hole)} style={{ "--ink": "var(--graft-border)" }} />}
          {drawn.map((part) => {
            if (part.share === 0) return null;
            turned += part.share;
            return (
              // biome-ignore lint/a11y: the legend does by keyboard what this does by pointer
              <path
                key={part.key}
                d={sector(turned - part.share, turned, hole)}
                style={part.style}
                data-dimmed={current && current !== part && !current.off}
                data-opens={!!part.open}
                onPointerEnter={() => hover(part.key)}
                onClick={part.open}
              >
                <title>{`${part.name}: ${part.figure} (${shareText(format, part)})`}</title>
              </path>
            );
          })}
        </svg>
        {hole > 0 && (
          <p>
            <strong>{current?.figure ?? total}</strong>
            <bdi>{current?.name ?? t("Total")}</bdi>
          </p>
        )}
      </div>
      <ul class="graft-pie-legend">
        {[...drawn, ...(restOpen ? minor : [])].map((part) => (
          <li key={part.key} data-current={part === current} onPointerEnter={() => hover(part.key)}>
            <Entry {...props} part={part} expanded={part.key === REST ? restOpen : !!part.picked} />
          </li>
        ))}
      </ul>
      {widget.body.cut && <p class="graft-note">{t("Shares are of these {n} only.", { n: widget.total })}</p>}
    </div>
  );
}

function useParts({ widget, state, setState }: WidgetProps<PieBody>): { major: Part[]; minor: Part[]; rest: Part } {
  const format = useFormat();
  const [x, y] = [widget.fields[0], widget.fields.at(-1)] as [Field, Field];
  const { slices, sum, rest } = widget.body;
  const parts = slices.map((slice, i): Part => {
    const [row, mark] = [widget.rows[i], widget.marks?.[i]];
    const drill = drillKey(y.name, mark?.key ?? "");
    return {
      ...slice,
      key: mark?.key ?? "",
      name: nameOf(format, { value: row?.[x.name], label: own(mark?.labels, x.name) }, x),
      link: own(mark?.links, x.name),
      figure: format.value(row?.[y.name], y) || "–",
      picked: state.drill === drill,
      style: ink(slice.colour, mark?.tone),
      open: widget.drills ? () => setState(drilled(state, drill)) : undefined,
    };
  });
  const minor = parts.filter((part) => part.minor);
  const name = plural(minor.length, "{n} other", "{n} others");
  const share = sum > 0 ? rest / sum : 0;
  return {
    major: parts.filter((part) => !part.minor),
    minor,
    rest: { key: REST, name, figure: format.value(rest, y), share, style: ink(0, "muted") },
  };
}

function Entry(props: WidgetProps<PieBody> & { part: Part; expanded: boolean }) {
  const { part, state, setState, readOnly } = props;
  const format = useFormat();
  const face = (
    <>
      <bdi>
        <Link href={part.open ? undefined : part.link}>{part.name}</Link>
      </bdi>{" "}
      <bdi>{part.figure}</bdi> <bdi>{shareText(format, part)}</bdi>
    </>
  );
  const swatch = !part.minor && <span class="graft-swatch" style={part.style} />;
  return (
    <>
      {readOnly || part.minor || part.key === REST ? (
        <span class="graft-pie-switch">{swatch}</span>
      ) : (
        <PlainButton
          class="graft-pie-switch"
          aria-label={t("Include {name}", { name: part.name })}
          title={t("Include {name}", { name: part.name })}
          aria-pressed={!part.off}
          onClick={() => setState(toggled(state, part.key))}
        >
          {swatch}
        </PlainButton>
      )}
      {part.open ? (
        <PlainButton class="graft-pie-entry" aria-expanded={props.expanded} onClick={part.open}>
          {face}
        </PlainButton>
      ) : (
        <span class="graft-pie-entry">{face}</span>
      )}
    </>
  );
}

function shareText({ locale }: Format, { share, off }: Part): string {
  return off ? "–" : share.toLocaleString(locale, { style: "percent", minimumFractionDigits: 1 });
}

/** The outline of a part of the ring, in turns from the top. Each edge is two arcs, since one cannot close a circle. */
function sector(from: number, to: number, hole: number): string {
  const at = (turn: number, radius: number) =>
    `${radius * Math.sin(turn * 2 * Math.PI)} ${-radius * Math.cos(turn * 2 * Math.PI)}`;
  const edge = (start: number, end: number, radius: number) => {
    const arc = (turn: number) => `A${radius} ${radius} 0 0 ${Number(end > start)} ${at(turn, radius)}`;
    return at(start, radius) + arc((start + end) / 2) + arc(end);
  };
  return `M${edge(from, to, 1)}${to - from > 1 - 1e-9 ? "M" : "L"}${edge(to, from, hole)}Z`;
}
