import { render } from "preact";
import { messageOf } from "../errors";
import { type Choice, onSwitcherKey, Switcher } from "../finding/switcher";
import type { Boot } from "../generated/page";
import type { Destination } from "../generated/service";
import { type Client, loadLanguage, Notice } from "../session";
import { pageIDs } from "./page";
import { themeOf } from "./page-styles";
import { createShadow } from "./shadow";

/** The switcher in an app's page. It adds nothing to the page, and asks Graft nothing, until it is opened. */
export class PageSwitcher {
  private root?: ShadowRoot;

  constructor(
    private readonly boot: Boot,
    private readonly client: Client,
  ) {}

  /** Listens for the key, until the function returned is called. */
  listen(): () => void {
    const { dialog } = this.boot.slots;
    const stop = onSwitcherKey(this.open, () => Boolean(dialog && document.querySelector(dialog)));
    return () => {
      stop();
      this.close();
    };
  }

  /** It is drawn at once, so that the next keys go to its input and not to the app's shortcuts. */
  readonly open = async (): Promise<void> => {
    if (this.root) return;
    const root = createShadow("graft-switcher");
    this.root = root;
    document.body.appendChild(root.host as HTMLElement).style.cssText = themeOf(this.boot.slots);
    const draw = (props: { choices?: Choice[]; error?: string }) => {
      const switcher = <Switcher {...props} onClose={this.close} />;
      if (this.root === root) render(<Notice>{switcher}</Notice>, root);
    };
    draw({});
    try {
      const asked = pageIDs(this.boot.slots, this.client).then((destinations) => this.client.call({ destinations }));
      const [{ destinations = [] }] = await Promise.all([
        asked,
        loadLanguage(this.client, document.documentElement.lang),
      ]);
      draw({ choices: destinations.map((destination) => ({ ...destination, open: () => this.go(destination) })) });
    } catch (failure) {
      draw({ error: messageOf(failure) });
    }
  };

  private readonly close = (): void => {
    if (this.root) render(null, this.root);
    this.root?.host.remove();
    this.root = undefined;
  };

  /** A feature whose place this page has opens without a reload. */
  private go({ feature, place, address }: Destination): void {
    const { slots, address: base } = this.boot;
    const inMenu = slots.places.some((slot) => slot.place === place && slot.menu);
    const fragment = `#${inMenu ? "graft" : "panel"}=${encodeURIComponent(feature)}`;
    const isHere = slots.places.some((slot) => slot.place === place && document.querySelector(slot.anchor));
    location.assign(isHere ? fragment : new URL(base).pathname + address + fragment);
    if (!inMenu) document.querySelector(`graft-slot[data-place="${place}"]`)?.scrollIntoView({ block: "nearest" });
  }
}
