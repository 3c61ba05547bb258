import type { Page, Viewer } from "../generated/view";

// Choices are kept twice. The browser's copy gathers every tab's, and is what a new tab starts with.
// The tab's copy holds only those made in it, which win there, so that two tabs can show two filters.
type Copy = "localStorage" | "sessionStorage";
type Tree = Record<string, unknown>;

/** Choices belong to a page's outermost record: they carry from task to task, and not from project to project. */
export function choicesKey(account: string, feature: string, place = "", page: Page = {}): string {
  return `graft:viewer:${account}:${feature}:${place}:${Object.values(page)[0] ?? ""}`;
}

export function loadChoices(key: string): Viewer {
  return withChanges(read("localStorage", key), {}, read("sessionStorage", key));
}

/** Saves only what differs between before and after, so that what another tab has chosen meanwhile stays. */
export function saveChoices(key: string, before: Viewer, after: Viewer): void {
  for (const copy of ["localStorage", "sessionStorage"] as const) {
    write(copy, key, withChanges(read(copy, key), before, after));
  }
}

/** A widget's choices are merged one by one. A control's value is one choice, whatever its shape. */
function withChanges(kept: Viewer, before: Viewer, after: Viewer): Viewer {
  const depths: Record<string, number> = { controls: 1, widgets: 2 };
  return merged(kept, before, after, (name) => depths[name] ?? 0);
}

function merged(kept: Tree, before: Tree, after: Tree, depthBelow: (name: string) => number): Tree {
  const result = new Map(Object.entries(kept));
  const [was, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  for (const name of new Set([...was.keys(), ...now.keys()])) {
    if (JSON.stringify(was.get(name)) === JSON.stringify(now.get(name))) continue;
    const depth = depthBelow(name);
    const below = (tree: Map<string, unknown>) => (tree.get(name) ?? {}) as Tree;
    const branch = depth > 0 && merged(below(result), below(was), below(now), () => depth - 1);
    const value = branch ? nonEmpty(branch) : now.get(name);
    if (value === undefined) result.delete(name);
    else result.set(name, value);
  }
  return Object.fromEntries(result);
}

function nonEmpty(tree: Tree): Tree | undefined {
  return Object.keys(tree).length > 0 ? tree : undefined;
}

function read(copy: Copy, key: string): Viewer {
  try {
    return { ...JSON.parse(window[copy].getItem(key) ?? "{}") };
  } catch {
    return {};
  }
}

function write(copy: Copy, key: string, choices: Viewer): void {
  try {
    if (nonEmpty(choices)) window[copy].setItem(key, JSON.stringify(choices));
    else window[copy].removeItem(key);
  } catch {
    // Storage is full or switched off: the choices last as long as the page.
  }
}
