import type { Entry } from "../generated/view";
import type { Ahead, EntryStore } from "../widgets/input/entering";

/** Saves which rows were marked as seen in an app's page, where nothing else can be entered. */
export class SeenStore implements EntryStore {
  private entered: Ahead[] = [];
  private readonly listeners = new Set<() => void>();
  /** Each entry replaces the one before, so they are sent in order. */
  private sending = Promise.resolve();

  /** save rejects if Graft has not kept the entry. */
  constructor(
    private readonly save: (entry: Entry) => Promise<void>,
    private readonly onFailure: (failure: unknown) => void,
  ) {}

  enter(entry: Entry): void {
    const ahead = { entry, saved: false };
    this.keep([...this.entered, ahead]);
    this.sending = this.sending.then(async () => {
      try {
        await this.save(entry);
        ahead.saved = true;
      } catch (failure) {
        this.keep(this.entered.filter((other) => other !== ahead));
        this.onFailure(failure);
      }
    });
  }

  /** Takes note of a new view, which holds all that was saved. */
  catchUp(): void {
    if (this.entered.some(({ saved }) => saved)) this.keep(this.entered.filter(({ saved }) => !saved));
  }

  ahead(): Ahead[] {
    return this.entered;
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  private keep(entered: Ahead[]): void {
    this.entered = entered;
    for (const listener of this.listeners) listener();
  }
}
