import type { Transport } from "../session";

/** Moves a view's links from the app's own address to this page's origin, where the viewer is logged in. */
export function withLocalLinks(transport: Transport, address: string): Transport {
  const local = location.origin + new URL(address).pathname;
  if (local === address) return transport;

  function visit(value: unknown, name?: string): void {
    if (typeof value !== "object" || value === null) return;
    const members = value as Record<string, unknown>;
    for (const [key, member] of Object.entries(members)) {
      if (name === "links" && typeof member === "string" && member.startsWith(address)) {
        members[key] = local + member.slice(address.length);
      } else {
        visit(member, key);
      }
    }
  }

  return async (request) => {
    const reply = await transport(request);
    visit(reply.sights);
    return reply;
  };
}
