import { type ComponentChildren, createPortal } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Perches } from "./perches";

interface Props<Key> {
  perches: Perches<Key>;
  on: Key;
  /** The feature's place among those that share the perch. */
  rank: number;
  children: ComponentChildren;
}

/** Draws its children on one of the app's own elements. */
export function Perched<Key>({ perches, on, rank, children }: Props<Key>) {
  const [part] = useState(() => Object.assign(document.createElement("div"), { className: "graft-perched" }));
  useLayoutEffect(() => perches.hold(on, part), [on]);
  part.style.setProperty("--rank", String(rank));
  return createPortal(children, part);
}
