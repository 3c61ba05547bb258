import type { Invitation } from "../generated/page";
import { HASH } from "./bookmark";
import { createShadow } from "./shadow";
import "./invitation.css";

/** Not among the keys that a logout forgets. */
const DISMISSED = "graft-invitation-dismissed:";

/** Shows the invitation in a corner until it is dismissed. A link to a feature, such as `bookmark`, brings it back. */
export function invite(invitation: Invitation, bookmark = location.hash): void {
  const followsLink = bookmark.startsWith(HASH) || bookmark.startsWith("#panel=");
  if (!followsLink && isDismissed(invitation.user)) return;
  const root = createShadow("graft-invitation");
  const join = element("a", invitation.join);
  Object.assign(join, { href: invitation.pane, target: "_blank", rel: "noopener" });
  const dismiss = element("button", invitation.dismiss);
  dismiss.addEventListener("click", () => {
    root.host.remove();
    keepDismissed(invitation.user);
  });
  const box = element("aside", element("p", followsLink ? invitation.link_text : invitation.text), join, dismiss);
  box.ariaLabel = "Graft";
  root.append(box);
  document.body.append(root.host);
}

function element<Name extends keyof HTMLElementTagNameMap>(name: Name, ...content: Array<string | Node>) {
  const made = document.createElement(name);
  made.append(...content);
  return made;
}

function isDismissed(user: number): boolean {
  try {
    return localStorage.getItem(DISMISSED + user) !== null;
  } catch {
    return true; // with storage switched off, it could never be dismissed for good
  }
}

function keepDismissed(user: number): void {
  try {
    localStorage.setItem(DISMISSED + user, "");
  } catch {
    // Storage is full: the next page invites again.
  }
}
