import type { Backend, Proposal } from "../editing";
import type { Proposal as Received, Reply, ViewRequest } from "../generated/page";
import { t } from "../i18n";
import type { Client } from "./client";

/** The request and revision on screen, read when they are needed. */
export type Current = () => { request: ViewRequest; revision: number };

/** Lets a feature's drafts reach Graft. */
export function backendFor(client: Client, current: Current, paneLink: string | undefined): Backend {
  return {
    revision: () => current().revision,
    choices: async (intent, param) =>
      (await client.call({ choices: { look: current().request, intent, param } })).choices ?? [],
    selectable: async (widget) => (await client.call({ select: { look: current().request, widget } })).marks ?? [],
    propose: async (intents, revision) =>
      proposalIn(await client.call({ propose: { look: current().request, revision, intents } })),
    async renew(id) {
      await client.call({ renew: id });
      return proposalIn({ proposal: (await client.call({ follow: [id] })).proposals?.[0] });
    },
    follow: async (ids) => (await client.call({ follow: ids })).proposals?.map(translated) ?? [],
    changed: client.follower.pollNow,
    paneLink,
  };
}

function proposalIn({ proposal }: Reply): Proposal {
  if (!proposal) throw new Error("Graft's reply holds no review.");
  return translated(proposal);
}

function translated(proposal: Received): Proposal {
  const items = proposal.items.map(({ outcome, changed, ...item }) => {
    const fields = changed && t("Changed: {fields}.", { fields: changed.map((label) => t(label)).join(", ") });
    return { ...item, message: outcome && [t(outcome.template, outcome.args), fields].join(" ").trim() };
  });
  return { ...proposal, items };
}
