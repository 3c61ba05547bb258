import { type ComponentChildren, createPortal } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { createShadow } from "../host/shadow";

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

/**
 * Shadow roots on the app's own elements, one to each, shared by all features. They outlive the elements:
 * after a redraw they are put on the new ones before the browser paints, and nothing is drawn again.
 */
export class DecorationRoots<Key> {
  private readonly roots = new Map<Key, ShadowRoot>();
  private elements = new Map<Key, Element>();

  constructor(
    private readonly name: string,
    private readonly attach: (element: Element, host: Element) => void,
  ) {}

  moveTo(elements: Map<Key, Element>): void {
    const before = this.elements;
    this.elements = elements;
    for (const [key, root] of this.roots) {
      const element = elements.get(key);
      if (element && element !== before.get(key)) this.attach(element, root.host);
    }
  }

  /** Puts a feature's part on one element, until the function returned is called. */
  hold(key: Key, part: Element): () => void {
    const root = this.roots.get(key) ?? this.create(key);
    root.append(part);
    return () => {
      part.remove();
      if (root.childElementCount > 0) return;
      root.host.remove();
      this.roots.delete(key);
    };
  }

  private create(key: Key): ShadowRoot {
    const root = createShadow(this.name, GRAFT_DECORATION_STYLES);
    for (const type of ["click", "mousedown"]) root.addEventListener(type, keepFromApp);
    this.roots.set(key, root);
    const element = this.elements.get(key);
    if (element) this.attach(element, root.host);
    return root;
  }
}

/** The app opens or drags a card wherever it is pressed, and cannot see that a control was. */
function keepFromApp(event: Event): void {
  if (event.composedPath().some((node) => node instanceof Element && node.matches("a, button")))
    event.stopPropagation();
}
