import { Refused } from "../errors";
import type { EnterRequest } from "../generated/page";
import type { CellFault, Entry } from "../generated/view";
import type { Ahead, EntryStore } from "../widgets/input/entering";
import type { Client } from "./client";

const typingPauseMs = 500;
const retryMs = 3000;
const replyTimeoutMs = 20_000;
/** Another tab's entry is sent from here once it is this old, since that tab may have been closed. */
const abandonedMs = 10_000;

/** Saves one entry, and gives the value now kept. */
type Save = (request: EnterRequest) => Promise<{ entered?: unknown }>;

const pageOutboxes = new WeakMap<Client, Outbox>();

/** The one outbox of an app's page or a chat. It runs for as long as that is open. */
export function outboxOf(client: Client, account: string): Outbox {
  let outbox = pageOutboxes.get(client);
  if (!outbox) {
    outbox = new Outbox(client, `page:${account}`, (enter) => client.call({ enter }));
    outbox.start();
    pageOutboxes.set(client, outbox);
  }
  return outbox;
}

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
  /** The widgets on screen that show their own refusals. */
  private readonly showing = new Set<{ feature: string; widget: string }>();
  private delayed = false;
  private sending = false;
  private closed = false;
  private timer?: number;

  /** scope keeps apart the homes that share a browser's storage. */
  constructor(
    private readonly client: Client,
    scope: string,
    private readonly save: Save,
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

  /** revision is that of a card which is on screen. */
  entriesOf(feature: string, revision?: number): EntryStore {
    return {
      enter: (entry) => this.enter(feature, revision, entry),
      ahead: () => this.ahead(feature),
      discard: (entry) => this.discard(entry),
      subscribe: this.subscribe,
      showsRefusals: (widget) => {
        const shown = { feature, widget };
        this.showing.add(shown);
        this.update();
        return () => {
          this.showing.delete(shown);
          this.update();
        };
      },
    };
  }

  /** The entries that Graft would not take, and that no widget shows. They are kept until the owner discards them. */
  get refused(): Unsent[] {
    const isShown = ({ feature, entry }: Unsent) =>
      [...this.showing].some((shown) => shown.feature === feature && shown.widget === entry.widget);
    return this.own.filter((unsent) => unsent.refusal && !isShown(unsent));
  }

  discard({ id }: Entry): void {
    for (const unsent of this.own) if (unsent.entry.id === id) this.drop(unsent);
    this.update();
  }

  private ahead(feature: string): Ahead[] {
    const viewed = this.client.viewed.get(feature) ?? 0;
    const saved = [...this.saved.values()].filter((kept) => kept.feature === feature && kept.at >= viewed);
    const unsent = this.own.filter((kept) => kept.feature === feature);
    return [
      ...saved.map(({ entry }) => ({ entry, saved: true })),
      ...unsent.map(({ entry, refusal, faults }) => ({ entry, refusal, faults, saved: false, delayed: this.delayed })),
    ];
  }

  private enter(feature: string, revision: number | undefined, entry: Entry): void {
    const all = this.update();
    const made = Math.max(Date.now(), (all.at(-1)?.made ?? 0) + 1);
    const next: Unsent = { feature, revision, entry: { ...entry, id: newID() }, made };
    const samePlace = (other: Unsent) => placeOf(other) === placeOf(next);
    const isEdit = entry.base !== undefined;
    const last = this.own.findLast(samePlace);
    // An edit follows one that Graft may have, and takes in one that it has not. A whole value replaces all before it.
    if (isEdit && last) next.entry.base = last.tried ? String(last.entry.value) : last.entry.base;
    const replaced = all.filter((other) => (isEdit ? other === last && !other.tried : samePlace(other)));
    this.store.put({ ...next, refusal: entry.edit ? undefined : last?.refusal });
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
    // A refused edit of a table waits for its maker: made by itself much later, it would be a surprise.
    const isDue = (unsent: Unsent) =>
      !refused.has(placeOf(unsent)) &&
      !(unsent.entry.edit && unsent.refusal) &&
      (this.own.some(sameAs(unsent)) || Date.now() - unsent.made > abandonedMs);
    for (;;) {
      const next = this.update().find(isDue);
      if (!next) break;
      const failure = await this.send(next);
      this.delayed = failure !== undefined && !(failure instanceof Refused);
      if (this.delayed) break;
      if (failure) refused.add(placeOf(next));
    }
    this.sending = false;
    this.update();
    this.flushIn(retryMs);
  }

  /** Gives the reason why the entry is not known to be saved. */
  private async send(unsent: Unsent): Promise<Error | undefined> {
    const { feature, revision, entry } = unsent;
    this.store.put({ ...unsent, tried: true });
    try {
      const { entered } = await Promise.race([this.save({ feature, revision, entry }), timeout()]);
      if (this.own.some(sameAs(unsent))) this.noteSaved({ ...unsent, entry: { ...entry, value: entered ?? null } });
      this.drop(unsent);
      if (entry.base === undefined) this.client.follower.pollNow(); // other widgets may read it
      return undefined;
    } catch (failure) {
      if (failure instanceof Refused) this.noteRefusal(unsent, failure);
      return failure as Error;
    }
  }

  /** Graft does not have the entry, so an edit that followed it is now one of the text before. */
  private noteRefusal(unsent: Unsent, { message: refusal, reply: { faults } }: Refused): void {
    const all = this.store.all();
    if (!all.some(sameAs(unsent))) return;
    const next = all.find((other) => placeOf(other) === placeOf(unsent) && other.entry.base === unsent.entry.value);
    const kept = next ?? unsent;
    this.store.put({ ...kept, entry: { ...kept.entry, base: unsent.entry.base }, tried: false, refusal, faults });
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
  revision?: number;
  entry: Entry & { id: string };
  made: number;
  /** Graft may have it already, so it must be sent again exactly as it is. */
  tried?: boolean;
  refusal?: string;
  faults?: CellFault[];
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
    try {
      localStorage.removeItem(this.prefix + entry.id);
    } catch {
      // Storage is switched off, so it was only in memory.
    }
  }

  private stored(): Unsent[] {
    try {
      const keys = Array.from({ length: localStorage.length }, (_, index) => localStorage.key(index) ?? "");
      return keys
        .filter((key) => key.startsWith(this.prefix))
        .flatMap((key) => JSON.parse(localStorage.getItem(key) ?? "[]"));
    } catch {
      return [];
    }
  }
}
