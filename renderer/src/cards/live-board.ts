import type { Board } from "../generated/connectors";
import type { Widget } from "../generated/view";
import { idIn } from "../host/page";
import { DecorationRoots } from "./decoration";
import { applyEffects, effectsOf } from "./effects";
import { watchGap } from "./placeholder";
import { STEP } from "./use-gradually";

/** A column's heading in one lane. */
export interface Heading {
  key: string;
  column: number;
  lane?: number;
}

/** What the board holds. It is a new object only when that has changed. */
export interface Contents {
  /** The first few of each list, then the next few, so that those in view can be drawn first. */
  cards: number[];
  headings: Heading[];
}

/** Hears what happens on a board. */
export interface Listener {
  /** The app has drawn the board again, as it does after a change. */
  onRedraw(contents: Contents): void;
  /** Gives the cards that features hide, in order of id. */
  onHidden(cards: number[]): void;
  /** A card was dropped into a list that a feature orders. */
  onOrderedDrop(): void;
}

/** The app's own board, which the app may replace whole at any time. */
export class LiveBoard {
  readonly onCards = new DecorationRoots<number>("graft-card", (card, host) => {
    const { badges } = this.slots;
    (badges ? card.querySelector(badges) : card)?.append(host);
  });
  readonly onHeadings = new DecorationRoots<string>("graft-figures", (figures, host) => figures.after(host));
  contents: Contents = { cards: [], headings: [] };
  private cards = new Map<number, HTMLElement>();
  private listener?: Listener;
  private readonly widgets = new Map<string, { rank: number; widgets: Widget[] }>();

  constructor(
    private readonly slots: Board,
    private readonly around: Element,
  ) {
    this.read();
  }

  /** Follows the app's redraws until the function returned is called, which leaves the board as it was. */
  follow(listener: Listener): () => void {
    this.listener = listener;
    const redraws = new MutationObserver(() => {
      this.read();
      this.apply();
      listener.onRedraw(this.contents);
    });
    redraws.observe(this.around, { childList: true });
    const stopWatching = watchGap(this.slots, this.around, listener.onOrderedDrop);
    return () => {
      redraws.disconnect();
      this.listener = undefined;
      this.widgets.clear();
      this.apply();
      stopWatching();
    };
  }

  /** Filters, orders and highlights by one feature's widgets, until the function returned is called. */
  affect(feature: string, rank: number, widgets: Widget[]): () => void {
    this.widgets.set(feature, { rank, widgets });
    this.apply();
    return () => {
      this.widgets.delete(feature);
      queueMicrotask(() => this.widgets.has(feature) || this.apply());
    };
  }

  private apply(): void {
    const features = [...this.widgets.values()].sort((a, b) => a.rank - b.rank);
    const effects = effectsOf(features.flatMap(({ widgets }) => widgets));
    applyEffects(this.cards, effects);
    this.listener?.onHidden([...effects.hidden].sort((a, b) => a - b));
  }

  private read(): void {
    const { card, header } = this.slots;
    const cards = [...this.around.querySelectorAll<HTMLElement>(card.selector)];
    this.cards = new Map(cards.map((element) => [idIn(element, card) ?? 0, element]));
    const headers = header ? [...this.around.querySelectorAll(header)] : [];
    const headings = headers.flatMap((element) => this.headingOf(element));
    this.onCards.moveTo(this.cards);
    this.onHeadings.moveTo(new Map(headings.map(({ heading, figures }) => [heading.key, figures])));
    const contents = { cards: topFirst(this.cards), headings: headings.map(({ heading }) => heading) };
    if (JSON.stringify(contents) !== JSON.stringify(this.contents)) this.contents = contents;
  }

  private headingOf(element: Element): Array<{ heading: Heading; figures: Element }> {
    const figures = element.querySelector(this.slots.figures);
    const column = Number(element.getAttribute(this.slots.header_id));
    const around = element.closest(this.slots.lane.selector);
    const lane = around ? idIn(around, this.slots.lane) : undefined;
    return figures ? [{ heading: { key: `${column}/${lane}`, column, lane }, figures }] : [];
  }
}

/** A step then moves the cards of one list only, and the browser need not paint the other lists again. */
function topFirst(cards: Map<number, HTMLElement>): number[] {
  const counts = new Map<Element | null, number>();
  const placed = [...cards].map(([id, { parentElement: list }]) => {
    const place = counts.get(list) ?? 0;
    counts.set(list, place + 1);
    return { id, band: Math.floor(place / STEP) };
  });
  return placed.sort((a, b) => a.band - b.band).map(({ id }) => id);
}
