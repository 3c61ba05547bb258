import { type ComponentChildren, createContext, h } from "preact";
import { useContext } from "preact/hooks";

/** The level of the next heading. */
export const HeadingLevel = createContext(2);

interface Props {
  class?: string;
  /** Levels below the next one. */
  below?: number;
  children: ComponentChildren;
}

export function Heading({ class: name, below = 0, children }: Props) {
  return h(`h${Math.min(useContext(HeadingLevel) + below, 6)}`, { class: name, dir: "auto" }, children);
}

/** Puts the headings it holds one level down, if there is a heading above them. */
export function Under({ heading, children }: { heading: boolean; children: ComponentChildren }) {
  const level = useContext(HeadingLevel);
  return <HeadingLevel.Provider value={heading ? level + 1 : level}>{children}</HeadingLevel.Provider>;
}
