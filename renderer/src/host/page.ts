import type { Lookup, Slot, Slots } from "../generated/connectors";
import type { Page } from "../generated/view";
import type { Client } from "../session";

/** Reads an id from a page, as the connector describes. */
export function lookUp(lookup: Lookup, root: ParentNode = document): number | undefined {
  return Number(textOf(lookup, root)) || undefined;
}

export function idIn(element: Element, lookup: Lookup): number | undefined {
  return Number(textIn(element, lookup)) || undefined;
}

function textOf(lookup: Lookup | undefined, root: ParentNode = document): string | undefined {
  return lookup && [...root.querySelectorAll(lookup.selector)].map((element) => textIn(element, lookup)).find(Boolean);
}

function textIn(element: Element, { attribute, pattern }: Lookup): string | undefined {
  return new RegExp(pattern).exec(element.getAttribute(attribute) ?? "")?.[1];
}

/** Gives the ids of the records that this page shows. It asks Graft only for those that the page names by a handle. */
export async function pageIDs(slots: Slots, client: Client): Promise<Page> {
  const page: Page = {};
  const handles: Record<string, string> = {};
  for (const [key, lookup] of Object.entries(slots.page)) {
    const text = textOf(lookup);
    if (text && lookup.is_handle) handles[key] = text;
    else if (Number(text)) page[key] = Number(text);
  }
  if (Object.keys(handles).length === 0) return page;
  const reply = await client.call({ handles }).catch(() => undefined); // the places that need no record still show
  return { ...page, ...reply?.identified };
}

/** Whether the page has a slot's anchor or its menu, whatever its records. */
export function hasSlot({ anchor, menu }: Slot): boolean {
  return Boolean(document.querySelector(anchor) ?? (menu?.everywhere && document.querySelector(menu.list)));
}

/** A place that this page has. */
export interface Found {
  slot: Slot;
  page: Page;
  /** Set if this page has only the place's menu: the address, below the app's, of the page in which its features open. */
  elsewhere?: string;
}

/** Finds the page's places. One whose record cannot be told is left out, since it would show every record. */
export function findPlaces(slots: Slots, ids: Page): Found[] {
  return slots.places.filter(hasSlot).flatMap((slot) => {
    const { keys = [], address = "", anchor } = slot;
    if (!keys.every((key) => ids[key])) return [];
    const page = Object.fromEntries(keys.map((key) => [key, ids[key]])) as Page;
    const filled = address.replace(/\{(\w+)\}/g, (_, key: string) => textOf(slots.page[key]) ?? "");
    return [{ slot, page, elsewhere: document.querySelector(anchor) ? undefined : filled }];
  });
}
