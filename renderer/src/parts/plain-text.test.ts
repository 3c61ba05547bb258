import assert from "node:assert/strict";
import { test } from "node:test";
import { createFormat } from "../format/format";
import { labelOf, setLanguage, t } from "../i18n";
import { Link } from "./link";
import { Markdown } from "./markdown";

const TEXT = "<b>{other}</b> $& 2027-03-10";

test("a user's text is put into a sentence as it is", () => {
  assert.equal(t("{name} and {other}", { name: TEXT, other: "Bo" }), `${TEXT} and Bo`);
  assert.equal(t("{constructor}"), "{constructor}");
  assert.equal(t("constructor"), "constructor");
});

test("an author's label is not translated, and a name keeps its direction in an Arabic sentence", (context) => {
  context.after(() => setLanguage("en", {}));
  setLanguage("ar", { Owner: "المالك", "Remove {name}": "إزالة {name}" });
  assert.equal(labelOf({ label: "Owner" }), "المالك");
  assert.equal(labelOf({ label: "Owner", verbatim: true }), "Owner");
  assert.equal(t("Remove {name}", { name: "C++" }), "إزالة \u2068C++\u2069");
});

test("a text value is written as it is, even one that looks like a date", () => {
  const { value, label } = createFormat({ locale: "de", now: 0 });
  assert.equal(value([TEXT, { id: 1, name: TEXT }]), `${TEXT}, ${TEXT}`);
  assert.equal(value("2027-03-10", { kind: "text" }), "2027-03-10");
  assert.equal(label({ constructor: TEXT }, { labels: {} }, { name: "constructor" }), TEXT);
});

test("Markdown's text, and a node of an unknown kind, are drawn as text", () => {
  const nodes = [{ kind: "paragraph", children: [{ kind: "script", text: TEXT }] }];
  const [paragraph] = Markdown({ nodes }).props.children;
  assert.deepEqual([paragraph.type, paragraph.props.children], ["p", [TEXT]]);
});

test("only a web, mail or same-site address becomes a link", () => {
  const isLink = (href) => Link({ href, children: "words" }).type === "a";
  for (const href of ["https://example.org", "HTTP://example.org", "mailto:bo@example.org", "/task/1"]) {
    assert.ok(isLink(href), href);
  }
  for (const href of [
    "javascript:void 0",
    " javascript:void 0",
    "data:text/html,x",
    "//example.org",
    "/\\example.org",
    "",
  ]) {
    assert.ok(!isLink(href), href);
  }
});
