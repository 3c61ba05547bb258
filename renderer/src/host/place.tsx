import "./host.css";

import { type ComponentChildren, render } from "preact";
import { BoardFeatures } from "../cards";
import type { Boot, Entry } from "../generated/page";
import { t } from "../i18n";
import { type Client, LiveFeature, Notice, type Subject } from "../session";
import { withoutChoices } from "../session/address";
import { HASH } from "./bookmark";
import { MenuItems } from "./menu";
import type { Found } from "./page";
import { coverStyles } from "./page-styles";
import { addPageStyles, createShadow } from "./shadow";

interface Surroundings {
  /** A feature from a menu fills the page's content area. */
  covered: boolean;
  /** The app's pages have no feature yet. */
  unused: boolean;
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
  ) {
    this.host.dataset.place = found.slot.place;
    this.menu = found.slot.menu && new MenuItems(found.slot.menu);
  }

  /** The choice is kept in the address, so that reloads, history and bookmarks need nothing more. */
  opened(entries: Entry[], hash = location.hash): Entry | undefined {
    return this.menu && entries.find((entry) => hrefOf(entry) === withoutChoices(hash));
  }

  draw(entries: Entry[], around: Surroundings): void {
    if (this.menu) this.drawMenu(this.menu, entries, around);
    else this.show(!around.covered && entries.length > 0 && this.panels(entries));
  }

  remove(): void {
    this.menu?.show([]);
    this.cover(undefined);
    this.show(false);
  }

  private drawMenu(menu: MenuItems, entries: Entry[], { unused, settled }: Surroundings): void {
    const open = this.opened(entries);
    const items = entries.map((entry) => ({ href: hrefOf(entry), title: entry.title }));
    const { pane, slots } = this.boot;
    if (unused && pane && this.found.slot === slots.places[0]) items.push({ href: pane, title: t("Add a feature…") });
    menu.show(items, open && hrefOf(open));
    this.cover(open);
    this.show(open ? <LiveFeature {...this.subject(open)} /> : settled && location.hash.startsWith(HASH) && <Gone />);
  }

  private panels(entries: Entry[]): ComponentChildren {
    const { board } = this.boot.slots;
    const subjects = entries.map((entry) => this.subject(entry));
    return (
      <div class="graft-panels">
        {board?.place === this.found.slot.place ? (
          <BoardFeatures slots={board} host={this.host} subjects={subjects} />
        ) : (
          subjects.map((subject) => <LiveFeature key={subject.feature} {...subject} />)
        )}
      </div>
    );
  }

  private subject({ feature, title }: Entry): Subject & { title: string } {
    const { slot, page } = this.found;
    const { account, pane } = this.boot;
    const locale = document.documentElement.lang || undefined;
    const part = this.menu ? "graft" : "panel";
    return { client: this.client, account, feature, title, place: slot.place, page, paneLink: pane, part, locale };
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

function hrefOf({ feature }: Entry): string {
  return HASH + encodeURIComponent(feature);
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
