import type { ViewRequest, ViewResult } from "../generated/page";
import type { View } from "../generated/view";

/** What is known of one feature. A view stays while Graft is out of reach, and goes when Graft refuses it. */
export interface Shown {
  view?: View;
  revision?: number;
  /** The draft that the view was asked with. */
  draft?: ViewRequest["draft"];
  /** Why the feature cannot be shown. */
  error?: string;
  /** Why the last request failed as a whole. */
  trouble?: string;
}

/** One feature on screen: what is asked of it, and the last answer. */
export class Followed {
  shown: Shown = {};
  /** Counts changes of the request, so that an answer to an earlier one is dropped. */
  generation = 0;
  /** The request has changed and has not been sent yet. */
  dirty = true;
  asking = false;
  private version?: string;
  /** The generation that Graft last answered, or failed to. */
  private settled = -1;
  private waiting: Array<() => void> = [];

  constructor(
    public request: ViewRequest,
    private readonly onChange: (shown: Shown) => void,
  ) {}

  get versioned(): ViewRequest {
    return { ...this.request, version: this.version };
  }

  /** Whether Graft has more to read before the view is whole. */
  get isReading(): boolean {
    const { view } = this.shown;
    return !!view?.progress || !!view?.draft?.loading;
  }

  /** Resolves once what is shown answers the request as it is now, or says why it does not. */
  answered(): Promise<void> {
    return this.settled === this.generation ? Promise.resolve() : new Promise((done) => this.waiting.push(done));
  }

  private settle(): void {
    this.settled = this.generation;
    for (const done of this.waiting.splice(0)) done();
  }

  receive(result: ViewResult): void {
    this.settle();
    const { view: last, revision, trouble } = this.shown;
    const { draft } = this.request;
    if (result.error || result.view) {
      this.version = result.version;
      this.show({
        view: result.view && aged(result.view, result),
        revision: result.revision,
        draft,
        error: result.error,
      });
    } else if (last && result.version === this.version) {
      const same = last.as_of === (result.as_of ?? null) && draft === this.shown.draft;
      if (!same || trouble || revision !== result.revision)
        this.show({ view: aged(last, result), revision: result.revision, draft });
    }
  }

  fail(trouble: string): void {
    this.settle();
    if (trouble !== this.shown.trouble) this.show({ ...this.shown, trouble });
  }

  private show(shown: Shown): void {
    this.shown = shown;
    this.onChange(shown);
  }
}

function aged(view: View, result: ViewResult): View {
  return { ...view, as_of: result.as_of ?? null };
}
