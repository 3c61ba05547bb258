import type { Answer } from "../host/queue";
import { MAX_DRAINED } from "./drained";

/** How long a call waits in the page for a request. */
const PAGE_WAIT_MS = 1_000;

// The scripts that run in the Browser. Each gives one of these words, or what was drained as JSON.
export const ELSEWHERE = "elsewhere";
export const ABSENT = "absent";
const FAILED = "failed";

/** One injection into one page load. Answers are for that alone: another load or tab numbers its requests anew. */
export interface Load {
  origin: string;
  id: string;
}

/** A page that is still being parsed would seem to show no user, for as long as it stays open. */
export function injectScript(load: Load, renderer: string): string {
  return guarded(
    load,
    `if (document.readyState === "loading") await new Promise((parsed) => addEventListener("DOMContentLoaded", parsed));
    ${renderer}
    window.__graft.load = ${JSON.stringify(load.id)}; return "{}";`,
  );
}

/** A call that is waiting when the page is left would never end, so it also ends on pagehide. */
export function exchangeScript(load: Load, answers: Answer[]): string {
  return withPort(
    load,
    `const done = new AbortController();
    const left = new Promise((resolve) => addEventListener("pagehide", () => resolve({}), { signal: done.signal }));
    const drained = await Promise.race([port.exchange(JSON.parse(${JSON.stringify(JSON.stringify(answers))}), ${PAGE_WAIT_MS}), left]);
    done.abort();
    return JSON.stringify(drained).slice(0, ${MAX_DRAINED});`,
  );
}

export function stopScript(load: Load): string {
  return withPort(load, `port.stop(); return "{}";`);
}

function withPort(load: Load, body: string): string {
  return guarded(
    load,
    `const port = window.__graft;
    if (port?.load !== ${JSON.stringify(load.id)}) return "${ABSENT}";
    ${body}`,
  );
}

/** Hermes runs a script on whatever site is in front, so the origin is checked before anything else. */
function guarded(load: Load, body: string): string {
  return `(async () => {
    "use strict";
    if (location.origin !== ${JSON.stringify(new URL(load.origin).origin)}) return "${ELSEWHERE}";
    try { ${body} } catch { return "${FAILED}"; }
  })()`;
}
