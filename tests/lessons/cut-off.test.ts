// A live model can run out of tokens in the middle of its JSON. Run All must still reach the end.
import assert from "node:assert/strict";
import { test } from "node:test";
import ts from "typescript";
import { joinText } from "../../lib/kit/lesson/notebook.ts";
import { unsolvedLessons } from "../../scripts/course/unsolved.ts";
import { runTarget } from "../../scripts/lessons/run.ts";
import { findTargets } from "../../scripts/lessons/targets.ts";
import { stubOllama } from "../projects/agent/stub-ollama.ts";

const lessons = unsolvedLessons();

/** Each `JSON.parse` of a reply's text that no `try` surrounds. */
function unguardedParses(code: string): string[] {
  const found: string[] = [];
  const source = ts.createSourceFile("cell.ts", code, ts.ScriptTarget.Latest, true);
  function visit(node: ts.Node): void {
    if (ts.isTryStatement(node)) return;
    const isParse = ts.isCallExpression(node) && node.expression.getText() === "JSON.parse";
    if (isParse && /\.(text|content)\b/.test(node.getText())) found.push(node.getText());
    node.forEachChild(visit);
  }
  visit(source);
  return found;
}

test("no lesson parses a model's reply outside a try", () => {
  const sample = "JSON.parse(a.text); try { JSON.parse(b.text) } catch {}; JSON.parse(line)";
  assert.deepEqual(unguardedParses(sample), ["JSON.parse(a.text)"]);
  const found = lessons.flatMap(({ slug, notebook }) =>
    notebook.cells
      .filter(({ cell_type }) => cell_type === "code")
      .flatMap(({ source }) => unguardedParses(joinText(source)))
      .map((call) => `${slug}: ${call}`),
  );
  assert.deepEqual(found, []);
});

// Running every lesson again would take too long. These two load no other model.
for (const { number, slug, notebook } of lessons.filter(({ number }) => /15|16/.test(number))) {
  test(`${slug} runs to its end when every reply is cut off`, async () => {
    const { url, requests } = await stubOllama([{ content: '{"', doneReason: "length" }]);
    const env = { OLLAMA_HOST: url, CHAT_MODEL: "stub" };
    const target = { ...findTargets([number])[0], notebook };
    const [{ ok, detail }] = await runTarget(target, { live: true, env });
    assert.ok(ok, detail);
    assert.ok(requests.some(({ format }) => format));
  });
}
