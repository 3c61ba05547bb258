import type { Menu } from "../generated/connectors";
import { currentLanguage } from "../i18n";

export interface Item {
  href: string;
  title: string;
  /** How many things are new there. */
  count?: number;
  /** It leads out of the app, into a tab of its own. */
  apart?: boolean;
}

/** Graft's items in one of the app's menus. They are plain links in the app's own markup, so its styles apply. */
export class MenuItems {
  private readonly list: Element | null;
  private readonly items = new Map<string, HTMLLIElement>();
  /** The app's own current item, which gives up its mark while a feature is open. */
  private readonly native: Element | null | undefined;

  constructor(private readonly menu: Menu) {
    this.list = document.querySelector(menu.list);
    this.native = this.list?.querySelector(`:scope > .${menu.active}`);
  }

  /** Items that stay are not touched, so that one with the focus keeps it. */
  show(items: Item[], current?: string): void {
    for (const [href, element] of this.items) {
      if (items.some((item) => item.href === href)) continue;
      element.remove();
      this.items.delete(href);
    }
    const elements = items.map((item) => this.update(item, item.href === current));
    const placed = [...(this.list?.querySelectorAll(":scope > [data-graft-entry]") ?? [])];
    if (elements.some((element, i) => element !== placed[i])) this.list?.append(...elements);
    this.native?.classList.toggle(this.menu.active, current === undefined);
  }

  private update({ href, title, count, apart }: Item, current: boolean): HTMLLIElement {
    const element = this.items.get(href) ?? this.create(href);
    const name = element.querySelector("bdi");
    if (name && name.textContent !== title) name.textContent = name.title = title;
    element.classList.toggle(this.menu.active, current);
    const link = element.firstElementChild as HTMLAnchorElement;
    link.ariaCurrent = current ? "page" : null;
    if (apart) Object.assign(link, { target: "_blank", rel: "noopener" });
    showCount(link, count);
    return element;
  }

  private create(href: string): HTMLLIElement {
    const link = Object.assign(document.createElement("a"), { href });
    if (this.menu.icon)
      link.append(Object.assign(document.createElement("i"), { className: this.menu.icon, ariaHidden: "true" }));
    link.append(document.createElement("bdi"));
    const element = document.createElement("li");
    element.dataset.graftEntry = "";
    element.append(link);
    this.items.set(href, element);
    return element;
  }
}

function showCount(link: HTMLElement, count: number | undefined): void {
  link.querySelector("[data-graft-count]")?.remove();
  if (!count) return;
  const badge = link.appendChild(document.createElement("span"));
  badge.dataset.graftCount = "";
  badge.textContent = count.toLocaleString(currentLanguage());
}
