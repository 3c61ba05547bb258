import { withoutChoices } from "../session/address";

export type Section =
  | "inbox"
  | "reviews"
  | "history"
  | "board"
  | "features"
  | "templates"
  | "done"
  | "past"
  | "channels"
  | "sources"
  | "account";

/** Where the owner is: a section, and the notice, review or feature open in it. */
export interface Route {
  section: Section;
  id?: string;
}

export interface ScreenProps {
  id?: string;
  /** The pane shows a review apart from its list. */
  listOnly?: boolean;
}

/** The name under which each section keeps its open review or feature in an address. */
const keys: Record<Section, string> = {
  inbox: "inbox",
  reviews: "review",
  history: "history",
  board: "board",
  features: "features",
  templates: "templates",
  done: "done",
  past: "past",
  channels: "channels",
  sources: "sources",
  account: "account",
};

export const allSections = Object.keys(keys) as Section[];

export function routeOf(fragment: string): Route | undefined {
  const values = new URLSearchParams(withoutChoices(fragment).slice(1));
  const section = allSections.find((candidate) => values.has(keys[candidate]));
  return section && { section, id: values.get(keys[section]) || undefined };
}

export function fragmentOf({ section, id }: Route): string {
  return id ? `#${keys[section]}=${encodeURIComponent(id)}` : `#${keys[section]}`;
}
