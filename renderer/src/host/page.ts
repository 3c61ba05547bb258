import type { Lookup, Slot, Slots } from "../generated/connectors";
import type { Page } from "../generated/view";

/** Reads an id from a page, as the connector describes. */
export function lookUp(lookup: Lookup, root: ParentNode = document): number | undefined {
  return [...root.querySelectorAll(lookup.selector)].map((element) => idIn(element, lookup)).find(Boolean);
}

export function idIn(element: Element, { attribute, pattern }: Lookup): number | undefined {
  const id = new RegExp(pattern).exec(element.getAttribute(attribute) ?? "")?.[1];
  return id ? Number(id) : undefined;
}

/** A place that this page has. */
export interface Found {
  slot: Slot;
  page: Page;
}

/** Finds the page's places. One whose record cannot be told is left out, since it would show every record. */
export function findPlaces(slots: Slots): Found[] {
  return slots.places.flatMap((slot) => {
    const ids = (slot.keys ?? []).map((key) => [key, slots.page[key] && lookUp(slots.page[key])] as const);
    const complete = document.querySelector(slot.anchor) && ids.every(([, id]) => id);
    return complete ? [{ slot, page: Object.fromEntries(ids) as Page }] : [];
  });
}
