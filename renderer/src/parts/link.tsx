import type { ComponentChildren } from "preact";

const SAFE_ADDRESS = /^(https?:\/\/|mailto:|\/(?![/\\]))/i;

interface Props {
  href: string | undefined;
  /** For an address out of somebody's text: it opens apart from the app, and learns nothing of it. */
  foreign?: boolean;
  children: ComponentChildren;
}

/** A link, or only its words when there is no safe address. */
export function Link({ href, foreign, children }: Props) {
  if (!href || !SAFE_ADDRESS.test(href)) return <>{children}</>;
  return (
    <a href={href} target={foreign ? "_blank" : undefined} rel="noreferrer">
      {children}
    </a>
  );
}
