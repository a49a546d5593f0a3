import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { parseSolutions, readSolutions } from "../../../../lib/kit/lesson/solutions.ts";
import { tempFolder } from "../../../scripts/setup/sandbox.ts";

const block = (code, fence = "```") => `${fence}ts\n${code}\n${fence}`;
const file = (right, wrong, fence) =>
  `# Solutions\n\n## 05-a\n\n${block(right, fence)}\n\nBecause.\n\n` +
  `### A common mistake\n\n${block(wrong, fence)}\n\nIt slips.\n\n## 05-b\n${block("b")}`;

test("any code comes back as written, whatever the line ends", () => {
  const line = fc.constantFrom("## 05-c", "### A common mistake", "```", "```ts", "", " x = `y`");
  const code = fc.array(line, { minLength: 1 }).map((lines) => lines.join("\n"));
  const property = fc.property(code, code, fc.constantFrom("\n", "\r\n"), (right, wrong, eol) => {
    const solutions = parseSolutions(`\uFEFF${file(right, wrong, "````").replaceAll("\n", eol)}`);
    assert.deepEqual(
      [...solutions.values()],
      [
        {
          id: "05-a",
          code: right,
          explanation: "Because.",
          mistake: { code: wrong, explanation: "It slips." },
        },
        { id: "05-b", code: "b", explanation: "" },
      ],
    );
  });
  fc.assert(property, { seed: 5 });
});

test("a slip in the file is named", () => {
  assert.throws(() => parseSolutions("## 05-a\nNo code."), /solution of 05-a has no code/);
  assert.throws(() => parseSolutions("## 05-a\n```ts\nunclosed"), /closed/);
  assert.throws(() => parseSolutions(`## a\n${block("1")}\n## a\n${block("2")}`), /two solutions/);
});

test("a copy without solutions is no error", () => {
  assert.equal(readSolutions("05", import.meta.dirname), undefined);
});

test("the file reads the same however it was saved", (t) => {
  const dir = tempFolder(t);
  const text = file('"Café"', '"Zoë"', "```");
  for (const saved of [
    Buffer.from(`\ufeff${text}`, "utf16le"),
    Buffer.from(text, "latin1"),
    text.replace("A common mistake", "A Common Mistake"),
  ]) {
    writeFileSync(join(dir, "05.solutions.md"), saved);
    assert.deepEqual(readSolutions("05", dir), parseSolutions(text));
  }
});
