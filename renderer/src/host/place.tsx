import "./host.css";

import { type ComponentChildren, render } from "preact";
import { BoardFeatures } from "../cards";
import { MOST_UNSEARCHED } from "../finding/groups";
import { SWITCHER_KEY } from "../finding/switcher";
import type { Boot, Entry } from "../generated/page";
import type { Pending } from "../generated/service";
import { t } from "../i18n";
import { type Client, LiveFeature, Notice, type Subject } from "../session";
import { withoutChoices } from "../session/address";
import { HASH } from "./bookmark";
import { type Item, MenuItems } from "./menu";
import { News } from "./news";
import type { Found } from "./page";
import { coverStyles } from "./page-styles";
import { PendingReviews, pendingOn } from "./pending";
import { addPageStyles, createShadow } from "./shadow";

interface Surroundings {
  /** A feature from a menu fills the page's content area. */
  covered: boolean;
  /** The app's pages have no feature yet. */
  unused: boolean;
  /** The reviews that wait to change the app. */
  pending: Pending[];
  /** Graft has answered since the address last changed. */
  settled: boolean;
}

/** One place of the app's page: a stack of panels, or a menu whose chosen feature covers the app's content. */
export class Place {
  private readonly root = createShadow("graft-slot");
  private readonly host = this.root.host as HTMLElement;
  private readonly menu?: MenuItems;
  private readonly appTitle = document.title;
  private removeCoverStyles?: () => void;

  constructor(
    private readonly boot: Boot,
    private readonly client: Client,
    private readonly found: Found,
    private readonly openSwitcher: () => void,
  ) {
    this.host.dataset.place = found.slot.place;
    this.menu = found.slot.menu && new MenuItems(found.slot.menu, boot.account);
  }

  /** The choice is kept in the address, so that reloads, history and bookmarks need nothing more. */
  opened(entries: Entry[], hash = location.hash): Entry | undefined {
    if (!this.menu || this.found.elsewhere !== undefined) return undefined;
    return entries.find((entry) => hrefsOf(entry).includes(withoutChoices(hash)));
  }

  draw(entries: Entry[], around: Surroundings): void {
    if (this.menu) this.drawMenu(this.menu, entries, around);
    else this.show(!around.covered && this.panels(entries, around.pending));
  }

  remove(): void {
    this.menu?.show([]);
    this.cover(undefined);
    this.show(false);
  }

  private drawMenu(menu: MenuItems, entries: Entry[], { unused, pending, settled }: Surroundings): void {
    const open = this.opened(entries);
    const { slot, elsewhere } = this.found;
    const { pane, slots, address } = this.boot;
    const page = elsewhere === undefined ? "" : new URL(address).pathname + elsewhere;
    const listed = entries.filter((entry, i) => i < (slot.menu?.most ?? Infinity) || entry === open);
    const items: Item[] = listed.map((entry) => ({
      href: page + hrefOf(entry),
      title: entry.title,
      heading: entry.heading,
      count: entry.unseen,
    }));
    if (slot.menu?.grouped && entries.length > MOST_UNSEARCHED)
      items.unshift({ title: t("Find a feature"), shortcut: SWITCHER_KEY, onClick: this.openSwitcher });
    if (listed.length < entries.length) items.push(this.moreItem(entries.filter((entry) => !listed.includes(entry))));
    if (pane && slot === slots.places[0]) {
      if (unused) items.push({ href: pane, title: t("Add a feature…") });
      if (pending.length > 0)
        items.push({ href: `${pane}#review`, title: t("Reviews"), count: pending.length, apart: true });
    }
    menu.show(items, open && hrefOf(open));
    this.cover(open);
    this.show(open ? this.feature(open) : settled && !page && location.hash.startsWith(HASH) && <Gone />);
  }

  /** It is a link, so that the app styles it as one of its own. */
  private moreItem(unlisted: Entry[]): Item {
    const onClick = (event: Event) => {
      event.preventDefault();
      this.openSwitcher();
    };
    return { href: "#", title: t("More…"), count: unlisted.reduce((sum, { unseen = 0 }) => sum + unseen, 0), onClick };
  }

  private feature(entry: Entry): ComponentChildren {
    return (
      <div key={entry.feature}>
        <News client={this.client} entry={entry} />
        <LiveFeature {...this.subject(entry)} />
      </div>
    );
  }

  /** A page tells of the reviews that would change its innermost record, and a board also marks their cards. */
  private panels(entries: Entry[], pending: Pending[]): ComponentChildren {
    const { slots, pane } = this.boot;
    const { slot, page } = this.found;
    const board = slots.board?.place === slot.place ? slots.board : undefined;
    const here = pendingOn(pending, slot.keys?.at(-1), page);
    const onBoard = board && entries.length + pending.length > 0;
    if (entries.length + here.length === 0 && !onBoard) return undefined;
    return (
      <div class="graft-panels">
        <PendingReviews reviews={here} pane={pane} />
        {board ? (
          <BoardFeatures
            slots={board}
            host={this.host}
            subjects={entries.map((entry) => this.subject(entry))}
            pending={pending}
            pane={pane}
          />
        ) : (
          entries.map((entry) => this.feature(entry))
        )}
      </div>
    );
  }

  private subject({ feature, names, title }: Entry): Subject & { title: string } {
    const { slot, page } = this.found;
    const { account, pane } = this.boot;
    const locale = document.documentElement.lang || undefined;
    const part = this.menu ? "graft" : "panel";
    return {
      client: this.client,
      account,
      feature,
      names,
      title,
      place: slot.place,
      page,
      paneLink: pane,
      part,
      locale,
    };
  }

  private cover(open: Entry | undefined): void {
    const before = this.host.dataset.open;
    if (open) {
      if (!before) this.removeCoverStyles = addPageStyles(coverStyles(this.boot.slots));
      this.host.dataset.open = open.feature;
      document.title = open.title;
      if (open.feature !== before) scrollTo(0, 0);
    } else if (before) {
      this.removeCoverStyles?.();
      delete this.host.dataset.open;
      document.title = this.appTitle;
    }
  }

  /** The slot is in the page only while it has something to show. */
  private show(content: ComponentChildren): void {
    const { anchor, position } = this.found.slot;
    if (content && !this.host.isConnected) document.querySelector(anchor)?.insertAdjacentElement(position, this.host);
    render(content || null, this.root);
    if (!content) this.host.remove();
  }
}

function hrefOf({ feature, names }: Entry): string {
  return HASH + encodeURIComponent(names?.[0] ?? feature);
}

function hrefsOf({ feature, names = [feature] }: Entry): string[] {
  return names.map((name) => HASH + encodeURIComponent(name));
}

function Gone() {
  return (
    <Notice>
      <p class="graft-alert graft-aside" data-tone="muted" role="status">
        {t("This address names a feature that is no longer shown here.")}
      </p>
    </Notice>
  );
}
