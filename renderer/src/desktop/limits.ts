/** Longer than the Python half waits for Graft, so that its answer is the one shown. */
export const ROUTE_TIMEOUT_MS = 190_000;
/** Longer than a page's own beat, whose replies bring the overview along. */
export const POLL_MS = 6_000;
/** The pause between steps of a review that is being applied. */
export const STEP_PAUSE_MS = 250;

/** How long a call waits in the page for a request. */
export const PAGE_WAIT_MS = 1_000;
/** A call still open after this is taken as lost, as when the page was left. */
export const PAGE_TIMEOUT_MS = 3_000;
/** The least time between calls that bring no answer. */
export const PAGE_PAUSE_MS = 40;
/** The pause after a call that failed. */
export const RETRY_MS = 300;
/** Failed calls in a row after which the page is given up. */
export const MAX_FAILURES = 20;

/** The most characters taken from the page in one call. */
export const MAX_DRAINED = 2_000_000;
/** The most requests that a page may have open, as in the renderer's own queue. */
export const MAX_REQUESTS = 16;
/** A page may send this many requests in each window, far more than a person's clicks cause. */
export const MAX_PER_WINDOW = 80;
export const WINDOW_MS = 10_000;

/** The pause after typing before the history is searched. */
export const SEARCH_PAUSE_MS = 250;
