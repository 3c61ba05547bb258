import type { Boot, Entry, Reply } from "../generated/page";
import { moveLinks } from "../parts";
import { type Client, loadLanguage } from "../session";
import { takeBookmark } from "./bookmark";
import { followForgetting } from "./forget";
import { findPlaces, hasSlot, pageIDs } from "./page";
import { pageStyles } from "./page-styles";
import { Place } from "./place";
import { addPageStyles } from "./shadow";
import { PageSwitcher } from "./switcher";

/** Everything that Graft adds to one page of an app. Stopping it leaves the page as it was. */
export class Host {
  private places: Place[] = [];
  /** The last answer, and the address's hash when it came. */
  private placed?: Reply & { hash: string };
  private undo: Array<() => void> = [];
  private stopped = false;
  /** The feature that was asked for before the login, until it is known whether this page has it. */
  private bookmark?: string;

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
    moveLinks(boot.address, location.origin + new URL(boot.address).pathname);
    this.undo.push(followForgetting());
    this.bookmark = takeBookmark();
    const switcher = new PageSwitcher(boot, client);
    this.undo.push(switcher.listen());
    if (!boot.slots.places.some(hasSlot)) return;
    this.undo.push(addPageStyles(pageStyles(boot.slots))); // before the wait, to be part of the first layout
    const [ids] = await Promise.all([pageIDs(boot.slots, client), loadLanguage(client, document.documentElement.lang)]);
    const found = findPlaces(boot.slots, ids);
    if (this.stopped || found.length === 0) return;
    this.places = found.map((place) => new Place(boot, client, place, switcher.open));
    addEventListener("hashchange", this.navigate);
    this.undo.push(
      ...this.places.map((place) => () => place.remove()),
      () => removeEventListener("hashchange", this.navigate),
      client.follower.place({
        locations: found.map(({ slot, page }) => ({ app: boot.app, place: slot.place, page })),
        onPlaced: (reply) => this.receive(reply),
      }),
    );
  }

  private receive({ placed, unused, pending }: Reply): void {
    this.openBookmark(placed ?? []);
    const latest = { placed, unused, pending, hash: location.hash };
    if (JSON.stringify(latest) === JSON.stringify(this.placed)) return;
    this.placed = latest;
    this.draw();
  }

  private openBookmark(placed: Entry[][]): void {
    const { bookmark, places } = this;
    this.bookmark = undefined;
    const isHere = bookmark && places.some((place, i) => place.opened(placed[i] ?? [], bookmark));
    if (isHere && !location.hash) history.replaceState(history.state, "", bookmark);
  }

  /** The new address may name a feature that was published a moment ago. */
  private readonly navigate = (): void => {
    const { flyout } = this.boot.slots;
    if (flyout && document.querySelector(flyout)) location.reload();
    this.draw();
    void this.client.follower.locate(false);
  };

  private readonly draw = (): void => {
    if (!this.placed) return;
    const { placed = [], unused = false, pending = [], hash } = this.placed;
    const settled = hash === location.hash;
    try {
      const covered = this.places.some((place, i) => place.opened(placed[i] ?? []));
      for (const [i, place] of this.places.entries())
        place.draw(placed[i] ?? [], { covered, unused, pending, settled });
    } catch (fault) {
      this.withdraw(fault);
    }
  };

  private withdraw(fault: unknown): void {
    console.error("Graft has left this page:", fault);
    this.stop();
  }
}
