import { load, save } from "../editing/use-stored";
import { grouped } from "../finding/groups";
import type { Menu } from "../generated/connectors";
import { currentLanguage } from "../i18n";

export interface Item {
  /** An item without one is a button. */
  href?: string;
  onClick?(event: Event): void;
  title: string;
  /** The group that it is listed in, where the menu has room for headings. */
  heading?: string;
  /** How many things are new there. */
  count?: number;
  /** It leads out of the app, into a tab of its own. */
  apart?: boolean;
  /** The key that does the same. */
  shortcut?: string;
}

/** A line of the menu: an item, or with `folded` the heading of a group. */
type Line = Item & { folded?: boolean };

const NONE_FOLDED = { headings: [] as string[] };

/** Graft's items in one of the app's menus. They are plain links in the app's own markup, so its styles apply. */
export class MenuItems {
  private readonly list: Element | null;
  private readonly elements = new Map<string, HTMLLIElement>();
  /** The app's own current item, which gives up its mark while a feature is open. */
  private readonly native: Element | null | undefined;
  private readonly foldedKey: string;
  private folded: string[];

  constructor(
    private readonly menu: Menu,
    account: string,
  ) {
    this.list = document.querySelector(menu.list);
    this.native = this.list?.querySelector(`:scope > ${menu.marks_link ? "* > " : ""}.${menu.active}`);
    this.foldedKey = `graft:folded:${account}:`;
    this.folded = load(this.foldedKey, NONE_FOLDED).headings;
  }

  /** Lines that stay are not touched, so that one with the focus keeps it. */
  show(items: Item[], current?: string): void {
    const before = this.list?.textContent;
    const lines = this.menu.grouped ? this.inGroups(items, current) : items;
    for (const [key, element] of this.elements) {
      if (lines.some((line) => keyOf(line) === key)) continue;
      element.remove();
      this.elements.delete(key);
    }
    let previous = [...(this.list?.querySelectorAll(":scope > :not([data-graft-entry])") ?? [])].at(-1);
    for (const line of lines) {
      const element = this.update(line, line.href !== undefined && line.href === current);
      if (!previous) this.list?.prepend(element);
      else if (previous.nextElementSibling !== element) previous.after(element);
      previous = element;
    }
    this.native?.classList.toggle(this.menu.active, current === undefined);
    // The app measures a crowded menu when the window's size changes, to offer its own arrows.
    if (this.menu.most && this.list?.textContent !== before) dispatchEvent(new Event("resize"));
  }

  /** A folded group still shows the feature that is open, and counts what is new in the others. */
  private inGroups(items: Item[], current: string | undefined): Line[] {
    return grouped(items).flatMap(([title, members]): Line[] => {
      if (!title) return members;
      const folded = this.folded.includes(title);
      const shown = members.filter(({ href }) => !folded || href === current);
      const count = members.reduce((sum, member) => sum + (shown.includes(member) ? 0 : (member.count ?? 0)), 0);
      const onClick = () => {
        const others = this.folded.filter((other) => other !== title);
        this.folded = folded ? others : [...others, title];
        save(this.foldedKey, { headings: this.folded }, NONE_FOLDED);
        this.show(items, current);
      };
      return [{ title, folded, count, onClick }, ...shown];
    });
  }

  private update(line: Line, current: boolean): HTMLLIElement {
    const { title, count, apart, folded, heading, onClick } = line;
    const element = this.elements.get(keyOf(line)) ?? this.create(line);
    const name = element.querySelector("bdi");
    if (name && name.textContent !== title) name.textContent = name.title = title;
    element.toggleAttribute("data-graft-grouped", Boolean(heading && this.menu.grouped));
    const control = element.firstElementChild as HTMLElement;
    (this.menu.marks_link ? control : element).classList.toggle(this.menu.active, current);
    control.ariaCurrent = current ? "page" : null;
    control.ariaExpanded = folded === undefined ? null : String(!folded);
    control.onclick = onClick ?? null;
    if (apart) Object.assign(control, { target: "_blank", rel: "noopener" });
    showCount(control, count);
    return element;
  }

  private create(line: Line): HTMLLIElement {
    const { href, shortcut } = line;
    const control = href
      ? Object.assign(document.createElement("a"), { href })
      : Object.assign(document.createElement("button"), { type: "button" });
    if (this.menu.icon)
      control.append(Object.assign(document.createElement("i"), { className: this.menu.icon, ariaHidden: "true" }));
    control.append(document.createElement("bdi"));
    if (shortcut) {
      control.ariaKeyShortcuts = shortcut;
      control.append(Object.assign(document.createElement("kbd"), { textContent: shortcut, ariaHidden: "true" }));
    }
    const element = document.createElement("li");
    element.dataset.graftEntry = "";
    element.append(control);
    this.elements.set(keyOf(line), element);
    return element;
  }
}

function keyOf({ href, title, folded }: Line): string {
  return href ?? `${folded === undefined ? "button" : "heading"} ${title}`;
}

function showCount(control: HTMLElement, count: number | undefined): void {
  control.querySelector("[data-graft-count]")?.remove();
  if (!count) return;
  const badge = control.appendChild(document.createElement("span"));
  badge.dataset.graftCount = "";
  badge.textContent = count.toLocaleString(currentLanguage());
}
