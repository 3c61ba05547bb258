import assert from "node:assert/strict";
import { test } from "node:test";
import { carriedOver, editsFor, intentsOf, withEdits, withoutEdits } from "./draft";
import { editsAhead, rowStateOf } from "./row-state";

const assign = { id: "assign", type: "reassign", signature: "reassign()", asks: [{ kind: "ref" }] };
const tag = { id: "tag", type: "add_tag", signature: "add_tag()", asks: [{ kind: "text" }] };
const widget = { id: "work", fields: [], actions: [assign, tag] };
const zoe = { owner: { id: 7, name: "Zoë" } };
const nobody = { owner: null };

const row = (id) => ({ key: `k${id}`, name: `Task ${id}`, targets: { assign: id, tag: id } });
const edits = (action, ids, values) => editsFor(widget, action, ids.map(row), values, { viewer: {}, revision: 1 });
const summary = (draft) => draft.map(({ row, values }) => [row.record, values]);

/** A review that gives task 1 to Zoë. */
function sent(state) {
  const proposal = { id: "r", state, items: [{ action: "reassign", record: 1, state }] };
  return { proposal, edits: edits(assign, [1], zoe) };
}

test("a row that lacks the action gets no edit", () => {
  const drafted = editsFor(widget, assign, [{ key: "total" }, row(2)], zoe, { viewer: {}, revision: 1 });
  assert.deepEqual(summary(drafted), [[2, zoe]]);
});

test("a second edit of a field replaces the first, on that row only", () => {
  const draft = withEdits(edits(assign, [1, 2], zoe), edits(assign, [1], nobody));
  assert.deepEqual(summary(draft), [
    [2, zoe],
    [1, nobody],
  ]);
});

test("additions with different values stand side by side, and the same one is kept once", () => {
  const draft = ["a", "b", "a"].reduce((draft, name) => withEdits(draft, edits(tag, [1], { name })), []);
  assert.deepEqual(summary(draft), [
    [1, { name: "b" }],
    [1, { name: "a" }],
  ]);
});

test("an edit that was revised while the draft was being sent stays", () => {
  const sending = edits(assign, [1, 2], zoe);
  const revised = withEdits(sending, edits(assign, [2], nobody));
  assert.deepEqual(summary(withoutEdits(revised, sending)), [[2, nobody]]);
});

test("like neighbours become one intent, in order, and a reference is sent as its id", () => {
  const intents = intentsOf([...edits(assign, [1, 2], zoe), ...edits(assign, [3], nobody), ...edits(assign, [4], zoe)]);
  const joined = intents.map(({ keys, values }) => `${keys} to ${values.owner}`);
  assert.deepEqual(joined, ["k1,k2 to 7", "k3 to null", "k4 to 7"]);
});

test("an edit passes to a new revision only by an action that makes the same change", () => {
  const [edit] = edits(assign, [1], zoe);
  const renamed = { ...assign, id: "give" };
  const altered = { ...assign, signature: "reassign(fixed)" };
  const under = (...actions) => carriedOver(edit, [{ ...widget, actions }], 2);
  assert.deepEqual(under(altered, renamed), { ...edit, action: renamed, revision: 2 });
  assert.equal(under(renamed, assign).action, assign);
  assert.equal(under(altered), undefined);
  assert.equal(carriedOver(edit, [{ ...widget, id: "other" }], 2), undefined);
});

test("a row shows the state of its draft, or else of its latest review", () => {
  const work = { draft: [], sent: [sent("failed"), sent("pending")] };
  assert.equal(rowStateOf(work, widget, row(1)).state, "pending");
  assert.equal(rowStateOf({ ...work, draft: edits(tag, [1], {}) }, widget, row(1)).state, "draft");
  assert.equal(rowStateOf(work, widget, row(2)), undefined);
});

test("a sent edit is ahead of the app only while its review is open", () => {
  const isAhead = (state) => editsAhead({ draft: [], sent: [sent(state)] }, row(1)).length > 0;
  for (const state of ["pending", "queued", "applying"]) assert.ok(isAhead(state), state);
  for (const state of ["applied", "failed", "stale", "rejected", "needs_check"]) assert.ok(!isAhead(state), state);
});
