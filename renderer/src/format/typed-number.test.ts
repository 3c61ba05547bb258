import assert from "node:assert/strict";
import { test } from "node:test";
import { readNumber, writeNumber } from "./typed-number";

const LOCALES = ["en", "de", "fr", "ar-EG"];

/** Gives whole numbers below a bound, the same ones on every run. */
function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}

test("a number is read with either decimal mark, any grouping and any digits", () => {
  const cases = [
    ["en", { "0,5": 0.5, " ,5 ": 0.5, "-1,25": -1.25, "\u22123": -3, "5.": 5, "": null, "0,125": 0.125, "007": 7 }],
    ["en", { "1234,567": 1234.567, "1,250.50": 1250.5, "1.250,50": 1250.5, "1.250": 1.25, "-0": 0 }],
    ["de", { "0.5": 0.5, "1'250": 1250, "1,250,000": 1250000, "1,250": 1.25 }],
    ["fr", { "1\u202f250,5": 1250.5 }],
    ["ar", { "١٢٫٥": 12.5 }],
    ["fa", { "۱۲": 12 }],
    ["ja", { "１２．５": 12.5 }],
  ];
  for (const [locale, numbers] of cases) {
    for (const [typed, value] of Object.entries(numbers)) assert.deepEqual(readNumber(typed, locale), { value }, typed);
  }
});

test("what is not surely one number is refused, with the reason", () => {
  assert.match(readNumber("1,250", "en").problem, /could be 1250 or 1\.25\./);
  assert.match(readNumber("1.250", "de").problem, /could be 1250 or 1,25\./);
  for (const typed of ["1:30", "1h", "1e3", "1 5", "1,2,3", "1.2.3", "-", ".", "1½", "2²", "0x10"]) {
    assert.match(readNumber(typed, "en").problem, /Enter a number/, typed);
  }
  for (const typed of ["9007199254740993", "9".repeat(400)])
    assert.match(readNumber(typed, "en").problem, /more digits/);
});

test("a number that was written for editing is read back the same", () => {
  const below = seeded(1);
  const thousandths = Array.from({ length: 500 }, () => (below(2e6) - 1e6) / 1000);
  const ratios = Array.from({ length: 500 }, () => (below(1e9) / (below(1e9) + 1)) * 10 ** (below(40) - 20));
  for (const value of [1e-7, 1e21, 1.125, 0.1 + 0.2, ...thousandths, ...ratios]) {
    for (const locale of LOCALES) assert.deepEqual(readNumber(writeNumber(value, locale), locale), { value });
  }
});

test("random text is refused, or read with its own sign and every digit", () => {
  const below = seeded(2);
  const alphabet = [..."00112345789012..,,  '-+e½٫\u{1f600}"];
  const digitsOf = (text) => text.replace(/\D/g, "").replace(/^0+|0+$/g, "");
  let accepted = 0;
  for (let i = 0; i < 10_000; i++) {
    const typed = Array.from({ length: below(9) + 1 }, () => alphabet[below(alphabet.length)]).join("");
    const locale = LOCALES[below(LOCALES.length)];
    const { value, problem } = readNumber(typed, locale);
    if (problem) continue;
    accepted++;
    assert.equal(value === null, typed.trim() === "", typed);
    if (value === null) continue;
    assert.doesNotMatch(typed, /[e½\u{1f600}]|\d.*[-+]/u);
    assert.equal(digitsOf(value.toFixed(8)), digitsOf(typed), typed);
    assert.equal(value < 0, value !== 0 && typed.includes("-"), typed);
    if (/^\s*[-+]?\d*[.,]?\d{0,2}\s*$/.test(typed)) assert.equal(value, Number(typed.replace(",", ".")) || 0, typed);
  }
  assert.ok(accepted > 1000 && accepted < 9000, `${accepted} were accepted`);
});
