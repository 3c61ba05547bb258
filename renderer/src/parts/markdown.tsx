import { type ComponentChildren, h } from "preact";
import type { Node, NodeKind } from "../generated/view";
import { Heading } from "./heading";
import { Link } from "./link";

const TAGS: Partial<Record<NodeKind, string>> = {
  paragraph: "p",
  quote: "blockquote",
  bullets: "ul",
  item: "li",
  code_block: "pre",
  rule: "hr",
  break: "br",
  emphasis: "em",
  strong: "strong",
  strike: "del",
  code: "code",
  row: "tr",
  head_cell: "th",
  cell: "td",
};

interface Props {
  nodes: Node[];
  /** Draws a placeholder. */
  value?: (row: number, field: number) => ComponentChildren;
  /** In a cell, a heading is only bold text: it is no part of the page's outline. */
  inCell?: boolean;
}

/** Draws the tree that the engine parsed. Nothing here reads markup. */
export function Markdown({ nodes, value, inCell }: Props) {
  const levels = [...new Set(nodes.flatMap(({ kind, level = 1 }) => (kind === "heading" ? [level] : [])))].sort();
  const draw = (node: Node): ComponentChildren => {
    const children = node.text ?? node.children?.map(draw);
    switch (node.kind) {
      case "value":
        return value?.(node.row ?? 0, node.field ?? 0);
      case "link":
        return (
          <Link href={node.href} foreign>
            {children}
          </Link>
        );
      case "heading":
        if (inCell)
          return (
            <p>
              <strong>{children}</strong>
            </p>
          );
        return <Heading below={Math.max(levels.indexOf(node.level ?? 1), 0)}>{children}</Heading>;
      case "numbers":
        return <ol start={node.level ?? 0}>{children}</ol>;
      case "table":
        return (
          <table>
            <tbody>{children}</tbody>
          </table>
        );
    }
    const tag = TAGS[node.kind];
    return tag ? h(tag, null, children) : children;
  };
  return (
    <div class="graft-markdown" dir="auto">
      {nodes.map(draw)}
    </div>
  );
}
