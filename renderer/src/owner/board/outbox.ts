import type { Entry } from "../../generated/view";
import type { Ahead, EntryStore } from "../../widgets/input/entering";
import { type OwnerClient, Refusal } from "../client";

const typingPauseMs = 500;
const retryMs = 3000;
const replyTimeoutMs = 20_000;
/** Another tab's entry is sent from here once it is this old, since that tab may have been closed. */
const abandonedMs = 10_000;

/**
 * Keeps every entry in the browser until Graft says that it is saved, and sends them in order.
 * Graft saves an id once, so whatever got no answer is simply sent again.
 */
export class Outbox {
  private readonly store: UnsentStore;
  /** The entries that this tab shows: those made in it, and those that it found on opening. */
  private own: Unsent[];
  /** The last value saved in each place, which stands in for the view's until a newer view has come. */
  private readonly saved = new Map<string, { feature: string; entry: Entry; at: number }>();
  private readonly listeners = new Set<() => void>();
  private delayed = false;
  private sending = false;
  private closed = false;
  private timer?: number;

  /** scope keeps apart the homes that share a browser's storage. */
  constructor(
    private readonly client: OwnerClient,
    scope: string,
  ) {
    this.store = new UnsentStore(`graft:entry:${scope}:`);
    this.own = this.store.all();
  }

  /** Sends entries until the function returned is called. */
  start(): () => void {
    addEventListener("beforeunload", this.holdPage);
    void this.flush();
    return () => {
      this.closed = true;
      removeEventListener("beforeunload", this.holdPage);
      void this.flush();
    };
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  entriesOf(feature: string): EntryStore {
    return {
      enter: (entry) => this.enter(feature, entry),
      ahead: () => this.ahead(feature),
      subscribe: this.subscribe,
    };
  }

  /** The entries that Graft would not take. They are tried again until the owner discards them. */
  get refused(): Unsent[] {
    return this.own.filter(({ refusal }) => refusal);
  }

  discard(unsent: Unsent): void {
    this.drop(unsent);
    this.update();
  }

  private ahead(feature: string): Ahead[] {
    const viewed = this.client.viewed.get(feature) ?? 0;
    const saved = [...this.saved.values()].filter((kept) => kept.feature === feature && kept.at >= viewed);
    const unsent = this.own.filter((kept) => kept.feature === feature);
    return [
      ...saved.map(({ entry }) => ({ entry, saved: true })),
      ...unsent.map(({ entry, refusal }) => ({ entry, refusal, saved: false, delayed: this.delayed })),
    ];
  }

  private enter(feature: string, entry: Entry): void {
    const all = this.update();
    const made = Math.max(Date.now(), (all.at(-1)?.made ?? 0) + 1);
    const next: Unsent = { feature, entry: { ...entry, id: newID() }, made };
    const samePlace = (other: Unsent) => placeOf(other) === placeOf(next);
    const isEdit = entry.base !== undefined;
    const last = this.own.findLast(samePlace);
    // An edit follows one that Graft may have, and takes in one that it has not. A whole value replaces all before it.
    if (isEdit && last) next.entry.base = last.tried ? String(last.entry.value) : last.entry.base;
    const replaced = all.filter((other) => (isEdit ? other === last && !other.tried : samePlace(other)));
    this.store.put({ ...next, refusal: last?.refusal });
    this.own.push(next);
    for (const earlier of replaced) this.drop(earlier);
    this.update();
    this.flushIn(isEdit ? typingPauseMs : 0);
  }

  private flushIn(delayMs: number): void {
    clearTimeout(this.timer);
    if (!this.closed) this.timer = setTimeout(() => this.flush(), delayMs);
  }

  /** A refusal holds up only the entries of its own place. */
  private async flush(): Promise<void> {
    if (this.sending) return;
    if (this.store.all().length + this.own.length === 0) {
      this.delayed = false;
      return this.flushIn(retryMs);
    }
    this.sending = true;
    const refused = new Set<string>();
    const isDue = (unsent: Unsent) =>
      !refused.has(placeOf(unsent)) && (this.own.some(sameAs(unsent)) || Date.now() - unsent.made > abandonedMs);
    for (;;) {
      const next = this.update().find(isDue);
      if (!next) break;
      const failure = await this.send(next);
      this.delayed = failure !== undefined && !(failure instanceof Refusal);
      if (this.delayed) break;
      if (failure) refused.add(placeOf(next));
    }
    this.sending = false;
    this.update();
    this.flushIn(retryMs);
  }

  /** Gives the reason why the entry is not known to be saved. */
  private async send(unsent: Unsent): Promise<Error | undefined> {
    const { feature, entry } = unsent;
    this.store.put({ ...unsent, tried: true });
    try {
      const { entered } = await Promise.race([this.client.call({ op: "enter", id: feature, entry }), timeout()]);
      if (this.own.some(sameAs(unsent))) this.noteSaved({ ...unsent, entry: { ...entry, value: entered ?? null } });
      this.drop(unsent);
      return undefined;
    } catch (failure) {
      if (failure instanceof Refusal) this.noteRefusal(unsent, failure.message);
      return failure as Error;
    }
  }

  /** Graft does not have the entry, so an edit that followed it is now one of the text before. */
  private noteRefusal(unsent: Unsent, refusal: string): void {
    const all = this.store.all();
    if (!all.some(sameAs(unsent))) return;
    const next = all.find((other) => placeOf(other) === placeOf(unsent) && other.entry.base === unsent.entry.value);
    const kept = next ?? unsent;
    this.store.put({ ...kept, entry: { ...kept.entry, base: unsent.entry.base }, tried: false, refusal });
    if (!sameAs(unsent)(kept)) this.drop(unsent);
  }

  private noteSaved(unsent: Unsent): void {
    this.saved.set(placeOf(unsent), { ...unsent, at: performance.now() });
  }

  private drop(unsent: Unsent): void {
    this.store.remove(unsent);
    this.own = this.own.filter((other) => !sameAs(unsent)(other));
  }

  /** Takes in what any tab has changed in storage, tells the listeners, and gives every tab's entries. */
  private update(): Unsent[] {
    const all = this.store.all();
    for (const unsent of this.own) if (!all.some(sameAs(unsent))) this.noteSaved(unsent);
    this.own = all.filter((unsent) => this.own.some(sameAs(unsent)));
    for (const listener of this.listeners) listener();
    return all;
  }

  /** The browser asks before leaving only where waiting a moment would help, or leaving would lose something. */
  private readonly holdPage = (event: Event) => {
    const onItsWay = !this.delayed && this.own.some(({ refusal }) => !refusal);
    if (onItsWay || this.store.inMemory.size > 0) event.preventDefault();
    void this.flush();
  };
}

function placeOf({ feature, entry }: Unsent): string {
  return JSON.stringify([feature, entry.widget, entry.key]);
}

function sameAs({ entry }: Unsent): (other: Unsent) => boolean {
  return (other) => other.entry.id === entry.id;
}

/** A sandboxed frame may lack crypto.randomUUID. */
function newID(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

function timeout(): Promise<never> {
  return new Promise((_, reject) => setTimeout(() => reject(new Error("no reply")), replyTimeoutMs));
}

/** An entry that Graft has not said it saved. */
interface Unsent {
  feature: string;
  entry: Entry & { id: string };
  made: number;
  /** Graft may have it already, so it must be sent again exactly as it is. */
  tried?: boolean;
  refusal?: string;
}

/** Keeps unsent entries in the browser's storage, each under its own key, so that no tab overwrites another's. */
class UnsentStore {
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
