import assert from "node:assert/strict";
import { test } from "node:test";
import { Followed } from "./followed";
import { Follower } from "./follower";

const POLL_MS = 2000;
const settle = () => new Promise((done) => setImmediate(done));
const view = (title, version = title) => ({ view: { title }, version, revision: 1, as_of: "09:00" });

/** One feature that shows its first view, on a clock that only the test moves. Each request waits for its answer. */
async function follow(t) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  globalThis.document = new EventTarget();
  const waiting = [];
  const call = (request) => new Promise((resolve, reject) => waiting.push({ ...request, resolve, reject }));
  const follower = new Follower(call, POLL_MS);
  const feature = new Followed({ feature: "room" }, () => {});
  const stop = follower.follow(feature);
  const after = async (ms) => {
    t.mock.timers.tick(ms);
    await settle();
  };
  const answer = async (result) => {
    const { resolve, reject } = waiting.shift();
    if (result instanceof Error) reject(result);
    else resolve({ sights: [result] });
    await settle();
  };
  const search = async (text) => {
    follower.change(feature, { viewer: { search: text } });
    await settle();
  };
  await settle();
  await answer(view("first"));
  await after(0);
  await answer({ version: "first", revision: 1, as_of: "09:00" });
  return { feature, waiting, stop, after, answer, search };
}

test("a poll names the version on screen, and an unchanged view only becomes newer", async (t) => {
  const { feature, waiting, after, answer } = await follow(t);
  await after(POLL_MS - 1);
  assert.equal(waiting.length, 0);
  await after(1);
  assert.equal(waiting[0].looks[0].version, "first");
  await answer({ version: "first", revision: 1, as_of: "09:05" });
  assert.deepEqual(feature.shown.view, { title: "first", as_of: "09:05" });
});

test("fast typing costs two requests, and the answer to an earlier text is never shown", async (t) => {
  const { feature, waiting, answer, search } = await follow(t);
  for (const text of ["a", "ab", "abc"]) await search(text);
  assert.equal(waiting.length, 1);
  await answer(view("for a"));
  assert.equal(feature.shown.view.title, "first");
  assert.equal(waiting[0].looks[0].viewer.search, "abc");
  await answer(view("for abc"));
  assert.equal(feature.shown.view.title, "for abc");
  assert.equal(waiting.length, 0);
});

test("a view stays, marked, while Graft is out of reach, and goes when Graft refuses it", async (t) => {
  const { feature, after, answer } = await follow(t);
  const poll = async (result) => {
    await after(POLL_MS);
    await answer(result);
    return [feature.shown.view?.title, feature.shown.trouble, feature.shown.error];
  };
  assert.deepEqual(await poll(new Error("no reply")), ["first", "no reply", undefined]);
  assert.deepEqual(await poll({ version: "first", revision: 1, as_of: "09:00" }), ["first", undefined, undefined]);
  assert.deepEqual(await poll({ error: "archived" }), [undefined, undefined, "archived"]);
});

test("a hidden tab does not poll, and asks at once when it is shown", async (t) => {
  const { waiting, after } = await follow(t);
  document.hidden = true;
  await after(10 * POLL_MS);
  assert.equal(waiting.length, 0);
  document.hidden = false;
  document.dispatchEvent(new Event("visibilitychange"));
  await after(0);
  assert.equal(waiting.length, 1);
});

test("nothing is asked once the last feature has gone", async (t) => {
  const { waiting, stop, after } = await follow(t);
  stop();
  document.dispatchEvent(new Event("visibilitychange"));
  await after(10 * POLL_MS);
  assert.equal(waiting.length, 0);
});
