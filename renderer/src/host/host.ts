import type { Boot, Reply } from "../generated/page";
import { type Client, loadLanguage } from "../session";
import { findPlaces } from "./page";
import { pageStyles } from "./page-styles";
import { Place } from "./place";
import { addPageStyles } from "./shadow";

/** Everything that Graft adds to one page of an app. Stopping it leaves the page as it was. */
export class Host {
  private places: Place[] = [];
  private placed?: Reply;
  private undo: Array<() => void> = [];
  private stopped = false;

  constructor(
    private readonly boot: Boot,
    private readonly client: Client,
  ) {}

  start(): void {
    this.enter().catch((fault) => this.withdraw(fault));
  }

  stop(): void {
    this.stopped = true;
    for (const undo of this.undo.splice(0).reverse()) undo();
  }

  private async enter(): Promise<void> {
    const { boot, client } = this;
    const found = findPlaces(boot.slots);
    if (found.length === 0) return;
    await loadLanguage(client, document.documentElement.lang);
    if (this.stopped) return;
    this.places = found.map((place) => new Place(boot, client, place));
    addEventListener("hashchange", this.draw);
    this.undo.push(
      addPageStyles(pageStyles(boot.slots)),
      ...this.places.map((place) => () => place.remove()),
      () => removeEventListener("hashchange", this.draw),
      client.follower.place({
        spots: found.map(({ slot, page }) => ({ app: boot.app, place: slot.place, page })),
        onPlaced: (reply) => this.receive(reply),
      }),
    );
  }

  private receive({ placed, unused }: Reply): void {
    if (JSON.stringify({ placed, unused }) === JSON.stringify(this.placed)) return;
    this.placed = { placed, unused };
    this.draw();
  }

  private readonly draw = (): void => {
    if (!this.placed) return;
    const { placed = [], unused = false } = this.placed;
    try {
      const covered = this.places.some((place, i) => place.opened(placed[i] ?? []));
      for (const [i, place] of this.places.entries()) place.draw(placed[i] ?? [], { covered, unused });
    } catch (fault) {
      this.withdraw(fault);
    }
  };

  private withdraw(fault: unknown): void {
    console.error("Graft has left this page:", fault);
    this.stop();
  }
}
