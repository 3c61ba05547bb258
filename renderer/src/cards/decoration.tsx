import { type ComponentChildren, createPortal } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { DecorationRoots } from "./decoration-roots";

interface Props<Key> {
  roots: DecorationRoots<Key>;
  on: Key;
  /** The feature's place among those that share the element. */
  rank: number;
  children: ComponentChildren;
}

/** Draws its children on one of the app's own elements. */
export function Decoration<Key>({ roots, on, rank, children }: Props<Key>) {
  const [part] = useState(() => Object.assign(document.createElement("div"), { className: "graft-decoration" }));
  useLayoutEffect(() => roots.hold(on, part), [on]);
  part.style.setProperty("--rank", String(rank));
  return createPortal(children, part);
}
