import "./graph.css";

import { useState } from "preact/hooks";
import { RowActions } from "../editing";
import { useFormat } from "../format";
import type { GraphBody, GraphNode } from "../generated/widget";
import { labelOf, plural, t } from "../i18n";
import { isBlank, Link, Scroller } from "../parts";
import { Details, fieldNamed, Name, OtherRows, rowSummary } from "./placed/face";
import type { WidgetProps } from "./props";

/** What a printed page has room for. A tall graph shrinks only so far, and then runs over several. */
const PAPER = { width: 640, height: 740, leastScale: 0.5 };

export function Graph({ widget, readOnly }: WidgetProps<GraphBody>) {
  const { nodes, edges, width, height, unlinked } = widget.body;
  const [current, setCurrent] = useState<number>();
  const drawn = new Set(nodes.map(({ row }) => row));
  const others = readOnly ? widget.rows.flatMap((_, index) => (drawn.has(index) ? [] : { index })) : [];
  const listed = <OtherRows widget={widget} title={t("With no dependency")} rows={others} />;
  if (nodes.length === 0) {
    return others.length > 0 ? listed : <p class="graft-empty">{t("None of these depends on another.")}</p>;
  }
  const inReadingOrder = nodes
    .map((node, i) => ({ node, i }))
    .sort((a, b) => a.node.x - b.node.x || a.node.y - b.node.y);
  const toPaper = Math.min(PAPER.width / width, Math.max(PAPER.height / height, PAPER.leastScale), 1);
  const size = { inlineSize: `${width}px`, blockSize: `${height}px`, "--to-paper": toPaper };
  const leave = () => setCurrent(undefined);
  return (
    <>
      <Scroller>
        <div class="graft-graph" style={size}>
          <svg class="graft-mirrored" width={width} height={height} aria-hidden="true">
            {edges.map(({ from, to, path, cyclic }) => (
              <path
                key={`${from} ${to}`}
                d={path}
                data-cyclic={cyclic}
                data-current={from === current || to === current}
              />
            ))}
          </svg>
          <ul>
            {inReadingOrder.map(({ node, i }) => (
              <Node key={i} widget={widget} node={node} enter={() => setCurrent(i)} leave={leave} />
            ))}
          </ul>
        </div>
      </Scroller>
      <p class="graft-note">
        <span>{t("An arrow points to what comes after.")}</span>
        {nodes.some(({ cyclic }) => cyclic) && <span class="graft-problem">{t("Dashed arrows form a cycle.")}</span>}
        {unlinked > others.length && (
          <span>
            {plural(unlinked, "{n} with no dependency is not shown.", "{n} with no dependency are not shown.")}
          </span>
        )}
      </p>
      {listed}
    </>
  );
}

interface NodeProps extends Pick<WidgetProps<GraphBody>, "widget"> {
  node: GraphNode;
  enter(): void;
  leave(): void;
}

function Node({ widget, node, enter, leave }: NodeProps) {
  const format = useFormat();
  const { after, node_width: width, node_height: height } = widget.body;
  const { row: index } = node;
  const [row, mark] = [widget.rows[index ?? -1], widget.marks?.[index ?? -1]];
  return (
    <li
      class="graft-tile graft-node graft-tight"
      title={index === undefined ? node.name : rowSummary(format, { widget, index })}
      data-tone={mark?.tone}
      data-outside={index === undefined}
      data-done={node.done}
      data-cyclic={node.cyclic}
      style={{ insetInlineStart: `${node.x}px`, top: `${node.y}px`, width: `${width}px`, height: `${height}px` }}
      onPointerEnter={enter}
      onPointerLeave={leave}
      onFocusIn={enter}
      onFocusOut={leave}
    >
      {index === undefined ? (
        <>
          <bdi class="graft-name">
            <Link href={node.link}>{node.name}</Link>
          </bdi>
          {(node.place || node.done) && (
            <bdi class="graft-node-place">{[node.place, node.done && t("Done")].filter(Boolean).join(" · ")}</bdi>
          )}
        </>
      ) : (
        <>
          <Name widget={widget} index={index} />
          <Details widget={widget} index={index} />
          <span class="graft-unseen">
            {!isBlank(row?.[after]) && `${labelOf(fieldNamed(widget, after))}: ${format.value(row?.[after])}`}
          </span>
          <span class="graft-tile-tools graft-on-screen">
            <RowActions widget={widget} mark={mark} row={row} compact />
          </span>
        </>
      )}
    </li>
  );
}
