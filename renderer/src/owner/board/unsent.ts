import type { Entry } from "../../generated/view";

/** An entry that Graft has not said it saved. */
export interface Unsent {
  feature: string;
  entry: Entry & { id: string };
  made: number;
  /** Graft may have it already, so it must be sent again exactly as it is. */
  tried?: boolean;
  refusal?: string;
}

/** Keeps unsent entries in the browser's storage, each under its own key, so that no tab overwrites another's. */
export class UnsentStore {
  /** Those for which storage was full or switched off. They last as long as the page. */
  readonly inMemory = new Map<string, Unsent>();

  constructor(private readonly prefix: string) {}

  /** Every tab's, oldest first. */
  all(): Unsent[] {
    const all = new Map([...this.stored(), ...this.inMemory.values()].map((unsent) => [unsent.entry.id, unsent]));
    return [...all.values()].sort((a, b) => a.made - b.made);
  }

  put(unsent: Unsent): void {
    try {
      localStorage.setItem(this.prefix + unsent.entry.id, JSON.stringify(unsent));
      this.inMemory.delete(unsent.entry.id);
    } catch {
      this.inMemory.set(unsent.entry.id, unsent);
    }
  }

  remove({ entry }: Unsent): void {
    this.inMemory.delete(entry.id);
    localStorage.removeItem(this.prefix + entry.id);
  }

  private stored(): Unsent[] {
    const keys = Array.from({ length: localStorage.length }, (_, index) => localStorage.key(index) ?? "");
    return keys
      .filter((key) => key.startsWith(this.prefix))
      .flatMap((key) => JSON.parse(localStorage.getItem(key) ?? "[]"));
  }
}
