import type { ComponentChildren } from "preact";

/** Of other programs' schemes, only an address that shows a chat's message, and can do nothing else. */
const SAFE_ADDRESS = /^(https?:\/\/|mailto:|\/(?![/\\])|discord:\/\/-\/channels\/(@me)?[\d/]+$)/i;

const moved = new Map<string, string>();

/** Makes every link under an app's own address lead to where the viewer is logged in. Both end in a slash. */
export function moveLinks(from: string, to: string): void {
  moved.set(from, to);
}

/** The longest address wins, since one app may lie below another. */
export function movedLink(href: string): string {
  const from = [...moved.keys()].sort().findLast((address) => href.startsWith(address));
  return from ? moved.get(from) + href.slice(from.length) : href;
}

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
    <a href={movedLink(href)} target={foreign ? "_blank" : undefined} rel="noreferrer">
      {children}
    </a>
  );
}
