import { render } from "preact";
import type { Member } from "../generated/store";
import { App } from "../owner/app";
import { OwnerClient } from "../owner/client";
import { ConnectGate } from "../owner/connect/gate";
import { admitLink, post, postAndBlock } from "../owner/http";
import { allSections, fragmentOf, routeOf } from "../owner/route";
import { Account } from "../owner/team/account";
import { TeamGate } from "../owner/team/gate";
import { adoptStyles } from "../theme/adopt";
import "../owner/document.css";

const pollMs = 1500;
/** A team's pane signs people in. One person's is opened by a link that holds its secret. */
const ownClient = "team" in document.documentElement.dataset ? undefined : new OwnerClient(post, pollMs, postAndBlock);

function pane(client: OwnerClient, member?: Member) {
  const sections = allSections.filter((section) => member || section !== "account");
  const route = routeOf(location.hash);
  return (
    <App
      client={client}
      sections={sections}
      route={route && sections.includes(route.section) ? route : undefined}
      onRoute={(route) => location.assign(fragmentOf(route))}
      paneLink={`${location.origin}/`}
      team={member && { member, Account }}
      onStatus={(waiting, locale) => {
        document.title = waiting > 0 ? `(${waiting}) Graft` : "Graft";
        document.documentElement.lang = locale;
      }}
    />
  );
}

async function draw(): Promise<void> {
  if (ownClient) await admitLink();
  render(
    ownClient ? (
      <ConnectGate>{pane(ownClient)}</ConnectGate>
    ) : (
      <TeamGate pollMs={pollMs}>{(...given) => pane(...given)}</TeamGate>
    ),
    document.body,
  );
}

adoptStyles(document);
addEventListener("hashchange", draw);
void draw();
