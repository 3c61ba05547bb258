/** Saves text that was edited from base, and gives the text now kept, with other tabs' edits merged in. */
export type SaveText = (text: string, base: string) => Promise<string>;

const pauseMs = 500;
const retryMs = 3000;

/** One text being edited while other tabs may edit it too. It never drops what was typed here. */
export class TextSaver {
  text: string;
  refusal = "";
  onChange?: () => void;
  /** The kept text that `text` was edited from. */
  private base: string;
  private viewed: string;
  private saving = false;
  private timer?: number;

  constructor(
    kept: string,
    private readonly save: SaveText,
  ) {
    this.text = this.base = this.viewed = kept;
  }

  get unsaved(): boolean {
    return this.saving || this.text !== this.base;
  }

  /** Takes the view's text when it is new, unless that would overwrite typing. The next save then merges the two. */
  follow(viewed: string): void {
    if (viewed === this.viewed) return;
    this.viewed = viewed;
    if (!this.unsaved) this.text = this.base = viewed;
  }

  type(text: string): void {
    this.text = text;
    this.settle(pauseMs);
  }

  async flush(): Promise<void> {
    if (this.saving) return;
    this.saving = true;
    try {
      while (this.text !== this.base) {
        const sent = this.text;
        const kept = await this.save(sent, this.base);
        // What was typed meanwhile is an edit of what was sent, not of what came back.
        if (this.text === sent) this.text = this.base = kept;
        else this.base = sent;
      }
      this.refusal = "";
    } catch (error) {
      this.refusal = (error as Error).message;
    }
    this.saving = false;
    this.settle(retryMs);
  }

  /** While anything is unsaved, a save is due and the browser asks before it leaves the page. */
  private settle(delayMs: number): void {
    clearTimeout(this.timer);
    if (this.unsaved) {
      this.timer = setTimeout(() => this.flush(), delayMs);
      addEventListener("beforeunload", this.holdPage);
    } else removeEventListener("beforeunload", this.holdPage);
    this.onChange?.();
  }

  private readonly holdPage = (event: Event) => {
    void this.flush();
    event.preventDefault();
  };
}
