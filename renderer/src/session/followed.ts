import type { ViewRequest, ViewResult } from "../generated/page";
import type { View } from "../generated/view";

/** What is known of one feature. A view stays while Graft is out of reach, and goes when Graft refuses it. */
export interface Shown {
  view?: View;
  revision?: number;
  /** Why the feature cannot be shown. */
  error?: string;
  /** Why the last request failed as a whole. */
  trouble?: string;
}

/** One feature on screen: what is asked of it, and the last answer. */
export class Followed {
  shown: Shown = {};
  /** Counts changes of the look, so that an answer to an earlier one is dropped. */
  generation = 0;
  /** The look has changed and has not been sent yet. */
  dirty = true;
  asking = false;
  private version?: string;

  constructor(
    public look: ViewRequest,
    private readonly onChange: (shown: Shown) => void,
  ) {}

  get request(): ViewRequest {
    return { ...this.look, version: this.version };
  }

  receive(sight: ViewResult): void {
    const { view: last, revision, trouble } = this.shown;
    if (sight.error || sight.view) {
      this.version = sight.version;
      this.show({ view: sight.view && aged(sight.view, sight), revision: sight.revision, error: sight.error });
    } else if (last && sight.version === this.version) {
      const same = last.as_of === (sight.as_of ?? null);
      if (!same || trouble || revision !== sight.revision)
        this.show({ view: aged(last, sight), revision: sight.revision });
    }
  }

  fail(trouble: string): void {
    if (trouble !== this.shown.trouble) this.show({ ...this.shown, trouble });
  }

  private show(shown: Shown): void {
    this.shown = shown;
    this.onChange(shown);
  }
}

function aged(view: View, sight: ViewResult): View {
  return { ...view, as_of: sight.as_of ?? null };
}
