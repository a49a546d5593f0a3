import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { readableText, wholeText } from "../../../../lib/kit/documents/html.ts";

for (const [html, wanted] of [
  ["The fee is $450<sup>2</sup> a year.", "The fee is $450 [2] a year."],
  ["<b>£450</b><sup>2</sup>, or 30<sup><a href=#n>3</a></sup>", "£450 [2], or 30 [3]"],
  ["10<sup>4</sup> litres, 10<sup>-3</sup> m, 2<sup>n+1</sup>", "10^4 litres, 10^-3 m, 2^(n+1)"],
  ["1<sup>st</sup> Acme<sup>®</sup> in 1990<sup>[4]</sup>", "1st Acme® in 1990[4]"],
  ["H<sub>2</sub>O and 101<sub>2</sub>", "H2O and 101_2"],
  ["<pre>\n  a\n    b\n</pre>x", "a\n    b\n\nx"],
  ["<table><tr><td colspan=2>a<td><p>b<p>c</p><tr><td><td>d<td></table>", "a | | b c\n| d |"],
]) {
  test(`reads ${html}`, () => assert.equal(wholeText(html), wanted));
}

const FAQ = `<h2><button aria-expanded="true">Kayak?</button></h2><div>Yes, for free.</div>
  <h2><button aria-expanded="false">Horse?</button></h2><div hidden>No, never.</div>`;

test("accordions, tabs and details are read open, and other hidden text is not read", () => {
  assert.equal(wholeText(FAQ), "Kayak?\n\nYes, for free.\n\nHorse?\n\nNo, never.");
  const tabs = `<button role=tab aria-controls=b>Fees</button><p hidden>Secret</p>
    <div id=b style="display: none">None &lt;b&gt;</div><div role=tabpanel hidden>Hours</div>
    <details><summary>Dogs?</summary>On a lead.</details><button>Buy</button>
    <button aria-expanded=false aria-haspopup=menu>Menu</button><ul hidden><li>Log in</ul>`;
  assert.equal(wholeText(tabs), "Fees\nNone <b>\nHours\nDogs?\nOn a lead.");
});

test("an article's accordion is read too", () => {
  const intro = `<p>${"The ferry leaves at nine, and it takes an hour. ".repeat(5)}</p>`;
  const page = `<html><body><article>${intro}${FAQ}</article></body></html>`;
  assert.match(readableText(page), /Kayak\?\s+Yes, for free\.\s+Horse\?\s+No, never\./);
});

test("nested tables with merged cells give text in proportion to their size", () => {
  const nest = (inner) => `<table><tr><td rowspan=2>${inner}</td></tr><tr></tr></table>`;
  const html = Array.from({ length: 60 }).reduce<string>(nest, "x");
  assert.ok(wholeText(html).length < html.length);
  assert.equal(wholeText(html.replace("x", "")), "");
});

test("thousands of unclosed tags lose no word", () => {
  const words = Array.from({ length: 3000 }, (_, i) => `w${i}`);
  for (const tag of ["<div>", "<font> ", "<table><tr><td>", "<ul><li>", "<div aria-expanded>"]) {
    const html = words.map((word) => tag + word).join("");
    assert.deepEqual(wholeText(html).match(/w\d+/g), words, tag);
  }
});

test("any soup of tags keeps its words in order", () => {
  const names = "div p b ol li pre br h1 table td sup sub a".split(" ");
  const tag = fc.constantFrom(...names.flatMap((name) => [`<${name}>`, `</${name}>`]));
  const property = fc.property(fc.array(tag, { maxLength: 30 }), (tags) => {
    const words = tags.map((_, i) => `w${i}w`);
    const html = tags.map((one, i) => one + words[i]).join("");
    assert.deepEqual(wholeText(html).match(/w\d+w/g) ?? [], words);
  });
  fc.assert(property, { seed: 1 });
});
