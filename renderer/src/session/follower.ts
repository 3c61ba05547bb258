import { messageOf } from "../errors";
import type { Location, Reply, Request, ViewRequest } from "../generated/page";
import type { Followed } from "./followed";

/** The pause while a view's data is still being read. */
const READING_MS = 200;
/** The pause while no view is open, when only the list of features is followed. */
const IDLE_MS = 5_000;
/** The most views that Graft takes in one request. */
const MAX_VIEWS = 32;

interface Placing {
  locations: Location[];
  onPlaced(reply: Reply): void;
}

/**
 * Keeps a page's features current. A changed request is sent at once; beside that runs one slow poll,
 * which lets Graft read the app. A hidden tab does not poll.
 */
export class Follower {
  private readonly features = new Set<Followed>();
  private placing?: Placing;
  private timer?: number;
  private polling = false;

  constructor(
    private readonly call: (request: Request) => Promise<Reply>,
    private readonly pollMs: number,
  ) {}

  /** Follows a feature until the function returned is called. */
  follow(feature: Followed): () => void {
    this.features.add(feature);
    queueMicrotask(() => this.flush().then(() => this.schedule(0)));
    return () => {
      this.features.delete(feature);
      this.schedule(this.pause());
    };
  }

  /** Follows which features belong in a page's locations. */
  place(placing: Placing): () => void {
    this.placing = placing;
    // The second request has Graft read, once for each page, the data that decides whether a feature appears.
    void this.locate(false).then(() => this.locate(true));
    this.schedule(this.pause());
    return () => {
      this.placing = undefined;
      this.schedule(this.pause());
    };
  }

  /** Changes made in one go are sent as one. */
  change(feature: Followed, change: Partial<ViewRequest>): void {
    feature.request = { ...feature.request, ...change };
    feature.generation++;
    feature.dirty = true;
    queueMicrotask(() => this.flush().then(() => feature.isReading && this.schedule(0)));
  }

  /** Brings the next poll forward, as when the app has just been changed. */
  readonly pollNow = (): void => this.schedule(0);

  /** Asks at once which features belong in those locations. */
  async locate(watch: boolean): Promise<void> {
    const reply = this.placing && (await this.ask([], { spots: this.placing.locations, watch }));
    if (reply) this.placing?.onPlaced(reply);
  }

  /** Sends the changed requests, at most one at a time for each feature, so that fast typing costs two. */
  private async flush(): Promise<void> {
    const due = [...this.features].filter(({ dirty, asking }) => dirty && !asking).slice(0, MAX_VIEWS);
    if (due.length === 0) return;
    for (const feature of due) Object.assign(feature, { dirty: false, asking: true });
    await this.ask(due, {});
    for (const feature of due) feature.asking = false;
    await this.flush();
  }

  private async poll(): Promise<void> {
    if (this.polling) return;
    this.polling = true;
    const features = [...this.features].slice(0, MAX_VIEWS);
    // Moved to the end, so that those past the limit are polled next.
    for (const feature of features) this.features.delete(feature);
    for (const feature of features) this.features.add(feature);
    const reply = await this.ask(features, { spots: this.placing?.locations, watch: features.length > 0 });
    this.polling = false;
    const joined = [...this.features].some((feature) => !features.includes(feature));
    this.schedule(reply && joined ? READING_MS : this.pause());
    if (reply) this.placing?.onPlaced(reply);
  }

  private async ask(features: Followed[], rest: Request): Promise<Reply | undefined> {
    const generations = features.map(({ generation }) => generation);
    let reply: Reply;
    try {
      reply = await this.call({ ...rest, looks: features.map(({ versioned }) => versioned) });
    } catch (failure) {
      for (const feature of features) feature.fail(messageOf(failure));
      return undefined;
    }
    features.forEach((feature, i) => {
      const result = reply.sights?.[i];
      if (result && feature.generation === generations[i]) feature.receive(result);
    });
    return reply;
  }

  private pause(): number {
    if (this.features.size === 0) return IDLE_MS;
    const reading = [...this.features].some(
      ({ shown, isReading }) => isReading && !shown.view?.trouble && !shown.trouble,
    );
    return reading ? READING_MS : this.pollMs;
  }

  private schedule(delay: number): void {
    clearTimeout(this.timer);
    document.removeEventListener("visibilitychange", this.pollNow);
    if (this.features.size === 0 && !this.placing) return;
    document.addEventListener("visibilitychange", this.pollNow);
    this.timer = setTimeout(() => document.hidden || this.poll(), delay);
  }
}
