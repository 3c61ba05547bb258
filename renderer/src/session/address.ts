import type { Viewer } from "../generated/view";

// An address's fragment names a feature as PART=ID, and may go on with its choices, as in #graft=room?pick=3&who=Bo.
// Panels share a page, so each has a segment of its own after a semicolon. internal/service/links.go writes these too.

/** How a feature is shown: opened from an app's menu, as a panel of its page, or on Graft's own board. */
export type Part = "graft" | "panel" | "board";

/** What an address carries of a viewer's choices. */
export type Addressed = Pick<Viewer, "controls" | "tab">;

/** No control's id starts with a dot. */
const TAB = ".tab";

/** A fragment without its choices. */
export function withoutChoices(hash: string): string {
  return hash.split("?")[0] ?? "";
}

/** One feature's segment of this tab's address. */
export class Address {
  constructor(
    private readonly part: Part,
    private readonly names: string[],
  ) {}

  /** An address keeps the name that it came with. */
  private get head(): string {
    const heads = this.names.map((name) => `${this.part}=${encodeURIComponent(name)}`);
    return heads.find((head) => segments().some((segment) => withoutChoices(segment) === head)) ?? heads[0] ?? "";
  }

  isNamed(): boolean {
    return this.segment() !== undefined;
  }

  /** Undefined where the address leaves the choices to the viewer, as a menu's link does. */
  read(): Addressed | undefined {
    const query = this.segment()?.slice(this.head.length);
    if (!query) return history.state?.[this.head] ? { controls: undefined, tab: undefined } : undefined;
    const values = new URLSearchParams(query);
    const controls = [...values].filter(([id]) => id !== TAB).map(([id, text]) => [id, decode(text)]);
    return {
      controls: controls.length > 0 ? Object.fromEntries(controls) : undefined,
      tab: values.get(TAB) ?? undefined,
    };
  }

  /** With no choice it ends in a bare question mark if insisted on, and otherwise only this tab's history notes that. */
  write({ controls = {}, tab }: Addressed, insist: boolean): void {
    const values = new URLSearchParams(Object.entries(controls).map(([id, value]) => [id, encode(value ?? null)]));
    if (tab) values.set(TAB, tab);
    const others = this.part === "panel" ? segments().filter((segment) => withoutChoices(segment) !== this.head) : [];
    const fragment = values.size > 0 || insist ? `#${[...others, `${this.head}?${values}`].join(";")}` : undefined;
    try {
      history.replaceState({ ...history.state, [this.head]: values.size === 0 }, "", fragment);
    } catch {
      // A browser limits how often this may be done. The next choice brings the address up to date.
    }
  }

  private segment(): string | undefined {
    return segments().find((segment) => withoutChoices(segment) === this.head);
  }
}

function segments(): string[] {
  return location.hash.slice(1).split(";").filter(Boolean);
}

/** A text stands as it is, unless it could be taken for JSON. */
function encode(value: unknown): string {
  return typeof value === "string" && decode(value) === value ? value : JSON.stringify(value);
}

function decode(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
