import type { Changed, FromFrame } from "./messages";

/** Stands in for localStorage, with a copy that the parent saves and keeps the same as other frames'. */
export class FrameStorage {
  constructor(
    private readonly stored: Record<string, string>,
    private readonly tell: (message: FromFrame) => void,
  ) {}

  get length(): number {
    return Object.keys(this.stored).length;
  }

  key(index: number): string | null {
    return Object.keys(this.stored)[index] ?? null;
  }

  getItem(key: string): string | null {
    return this.stored[key] ?? null;
  }

  setItem(key: string, value: string): void {
    this.stored[key] = value;
    this.tell({ stored: this.stored, key });
  }

  removeItem(key: string): void {
    delete this.stored[key];
    this.tell({ stored: this.stored, key });
  }

  /** Takes another frame's change, and announces it as a browser does another tab's. */
  receive({ key, value }: Changed): void {
    if (value === undefined) delete this.stored[key];
    else this.stored[key] = value;
    dispatchEvent(new StorageEvent("storage", { key, newValue: value }));
  }
}
