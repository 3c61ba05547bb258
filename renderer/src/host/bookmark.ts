/** Starts the fragment of an address that opens a feature. */
export const HASH = "#graft=";

/** Not among the keys that a login page forgets, since a login can take several pages. */
const KEY = "graft-bookmark";

/** Notes, on the login page, which feature this tab was asked for. The app returns to the page, but never sees a fragment. */
export function keepBookmark(): void {
  try {
    if (location.hash.startsWith(HASH)) sessionStorage.setItem(KEY, location.hash);
  } catch {
    // Storage is full or switched off: the login leads to the app's own page.
  }
}

/** Gives what keepBookmark noted, once. */
export function takeBookmark(): string | undefined {
  try {
    const hash = sessionStorage.getItem(KEY);
    sessionStorage.removeItem(KEY);
    return hash ?? undefined;
  } catch {
    return undefined;
  }
}
