import assert from "node:assert/strict";
import { test } from "node:test";
import { matching } from "./match";

const items = [
  { title: "Weekly status", description: "What the release shipped", group: "Reports" },
  { title: "Next release", group: "Planning" },
  { title: "Release room", group: "Planning" },
  { title: "Données à vérifier" },
];
const found = (typed: string) => matching(items, typed).map(({ title }) => title);

test("a title's start comes before its middle, and that before a description", () => {
  assert.deepEqual(found("rel"), ["Release room", "Next release", "Weekly status"]);
});

test("words match in any order, case and accent, and a group's name counts", () => {
  assert.deepEqual(found(" VERIF donnees "), ["Données à vérifier"]);
  assert.deepEqual(found("plan room"), ["Release room"]);
  assert.deepEqual(found(".*"), []);
});

test("nothing typed keeps the list as it is", () => {
  assert.deepEqual(matching(items, ""), items);
});
