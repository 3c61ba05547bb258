/** Saves text that was edited from base, and gives the text now kept, with other tabs' edits merged in. */
export type SaveText = (text: string, base: string) => Promise<string>;

/** One text being edited while other tabs may edit it too. It never drops what was typed here. */
export class TextSaver {
  text: string;
  refusal = "";
  /** The kept text that `text` was edited from. */
  private base: string;
  private viewed: string;
  private saving = false;

  constructor(
    kept: string,
    private readonly save: SaveText,
    private readonly changed: () => void,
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
    this.changed();
  }
}
