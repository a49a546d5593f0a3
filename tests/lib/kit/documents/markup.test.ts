import assert from "node:assert/strict";
import { test } from "node:test";
import { readLines } from "./read.ts";

const PICTURE = `data:image/png;base64,${"iVBO+/w0".repeat(20_000)}==`;

for (const [name, written, wanted] of [
  ["a.md", `Bins go out on Tuesday. ![A bin](${PICTURE})`, ["Bins go out on Tuesday. ![A bin]()"]],
  ["a.md", `[1]: <${PICTURE}>\nNext <img src="${PICTURE}">`, ["[1]: <>", 'Next <img src="">']],
  ["a.md", `![](${PICTURE.replace(/.{76}/g, "$&\n")}) Next`, ["![]() Next"]],
  [
    "a.md",
    "Dogs are ~~not~~ allowed at $<del>8</del>9<sup>2</sup>.",
    ["Dogs are allowed at $9 [2]."],
  ],
  ["a.md", "`~~a~~` ~5 to ~9\n~~~\n~~b~~\n~~~", ["`~~a~~` ~5 to ~9", "~~~", "~~b~~", "~~~"]],
  ["a.txt", "☒ Peanuts ☐ Milk", ["[x] Peanuts [ ] Milk"]],
  [
    "a.html",
    "<s>Not</s> $<del>800</del><ins>950</ins><i style='text-decoration: line-through'>!</i>",
    ["$950"],
  ],
  [
    "a.html",
    "<style>.a{text-decoration:line-through}.b{vertical-align:super}</style>10<b class=b>4</b><b class='c a'>0</b>",
    ["10^4"],
  ],
  ["a.html", "<p>$450<a href=#n><sup>2</sup></a>, 10<span><sup>4</sup></span>", ["$450 [2], 10^4"]],
  [
    "a.html",
    "<input type=checkbox checked>Nuts<input type=radio>Milk<input value=Ann><input type=password value=x>",
    ["[x] Nuts [ ] Milk Ann"],
  ],
  [
    "a.html",
    "<select><option>S<optgroup><option selected>L</select><textarea>Soon</textarea>",
    ["L Soon"],
  ],
  [
    "a.html",
    "<table><caption>May</caption><tr><th>In<th>Out<tr><td><td>900</table>",
    ["May", "In | Out", "Out: 900"],
  ],
  ["a.html", "<table><tr><th>Name<td>Ann<tr><th>Age<td>34</table>", ["Name | Ann", "Age | 34"]],
] as const) {
  test(`${name} reads ${written.slice(0, 70).replaceAll("\n", " ")}`, async () =>
    assert.deepEqual(await readLines(name, written), wanted));
}
