import type { Preview } from "@hermes/plugin-sdk";
import { messageOf } from "../errors";
import type { Renderer } from "../generated/bridge";
import type * as page from "../generated/page";
import type { Answer, Drained } from "../host/queue";
import { t } from "../i18n";
import { pause } from "../pause";
import { RateLimit, readDrained } from "./drained";
import { ABSENT, ELSEWHERE, exchangeScript, injectScript, type Load, stopScript } from "./scripts";

/** A call still open after this is taken as lost, as when the page was left. */
const PAGE_TIMEOUT_MS = 3_000;
/** The least time between calls that bring no answer. */
const PAGE_PAUSE_MS = 40;
/** The pause after a call that failed. */
const RETRY_MS = 300;
/** Failed calls in a row after which the page is given up. */
const MAX_FAILURES = 20;

/** Why features are no longer in the page. Only a click starts them again. */
export type StopReason = "stopped" | "refused" | "elsewhere" | "closed" | "silent" | "moved";
export type BrowserStatus = "asking" | Drained["user"] | StopReason;

interface Controller {
  relay(request: page.Request): Promise<page.Reply>;
  report(status: BrowserStatus): void;
}

/** Keeps the renderer in the Browser's page: injects it once per load, renews its lease and answers its requests. */
export class Attachment {
  ended = false;
  private load: Load;
  private injected = false;
  private answers: Answer[] = [];
  private wake = () => {};
  private failures = 0;
  private readonly rateLimit = new RateLimit();

  constructor(
    private readonly preview: Preview,
    private readonly renderer: Renderer,
    private readonly controller: Controller,
  ) {
    this.load = this.newLoad();
  }

  async run(): Promise<void> {
    this.controller.report("asking");
    // The first call may wait for the user's consent, which has no time limit.
    await this.inject();
    while (!this.ended) {
      if (this.failures >= MAX_FAILURES) return this.end("silent");
      this.failures++;
      if (this.injected) await this.exchange();
      else await Promise.race([this.inject(), pause(PAGE_TIMEOUT_MS)]);
      if (this.failures > 1) await pause(RETRY_MS);
    }
  }

  /** Restores the page at once. */
  stop(): void {
    if (this.injected && !this.ended) void this.execute(stopScript(this.load));
    this.end("stopped");
  }

  /** Makes no further call, since it might reach another site. The page restores itself when its lease ends. */
  end(reason: StopReason): void {
    if (this.ended) return;
    this.ended = true;
    this.controller.report(reason);
  }

  private newLoad(): Load {
    return { origin: this.renderer.origin, id: crypto.getRandomValues(new Uint32Array(2)).join("-") };
  }

  private async inject(): Promise<void> {
    const load = this.newLoad();
    this.load = load;
    this.answers = [];
    const result = await this.execute(injectScript(load, this.renderer.script));
    if (load === this.load) this.injected = readDrained(result) !== undefined;
  }

  /** Ends early when an answer is ready. The next call then delivers it, and ends this one's wait in the page. */
  private async exchange(): Promise<void> {
    const load = this.load;
    const answered = new Promise<void>((resolve) => {
      this.wake = resolve;
    });
    const call = this.execute(exchangeScript(load, this.answers.splice(0))).then((result) => this.take(load, result));
    await Promise.race([Promise.all([call, pause(PAGE_PAUSE_MS)]), answered, pause(PAGE_TIMEOUT_MS)]);
  }

  private take(load: Load, result: unknown): void {
    if (this.ended || load !== this.load) return;
    if (result === ABSENT) this.injected = false;
    const drained = readDrained(result);
    if (!drained) return;
    this.failures = 0;
    if (drained.user) this.controller.report(drained.user);
    if (drained.user !== "configured") return;
    for (const { id, request } of drained.requests ?? []) {
      if (this.rateLimit.take()) void this.answer(load, id, request);
      else this.answers.push({ id, error: t("Graft is busy. Try again in a moment.") });
    }
  }

  private async answer(load: Load, id: number, request: page.Request): Promise<void> {
    const answer: Answer = await this.controller.relay(request).then(
      (reply) => ({ id, reply }),
      (error: unknown) => ({ id, error: messageOf(error) }),
    );
    this.rateLimit.release();
    if (load !== this.load) return;
    this.answers.push(answer);
    this.wake();
  }

  private async execute(script: string): Promise<unknown> {
    try {
      const result = await this.preview.executeJavaScript(script);
      if (result === ELSEWHERE) this.end("elsewhere");
      return result;
    } catch (error) {
      const reason = stopReasons.find(([words]) => messageOf(error).includes(words));
      if (reason) this.end(reason[1]);
      return undefined;
    }
  }
}

/** Hermes' rejections that trying again would not mend. Any other is a page that is loading. */
const stopReasons: Array<[string, StopReason]> = [
  ["is not allowed to run scripts", "refused"],
  ["No preview page is open", "closed"],
  ["only on a web page", "elsewhere"],
];
