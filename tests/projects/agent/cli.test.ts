import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { root } from "../../../lib/kit/system/settings.ts";
import { afterExamples, stubOllama } from "./stub-ollama.ts";

const workspace = mkdtempSync(join(tmpdir(), "ask é "));
after(() => rmSync(workspace, { recursive: true }));

function ask(url: string, args: string[], input = "") {
  const env = { ...process.env, OLLAMA_HOST: url, CHAT_MODEL: "stub", WORKSPACE_DIR: workspace };
  const argv = ["scripts/run.mjs", "projects/agent/cli.ts", ...args];
  return new Promise<{ failed: boolean; stdout: string; stderr: string }>((resolve) => {
    execFile(process.execPath, argv, { cwd: root, env }, (error, stdout, stderr) =>
      resolve({ failed: Boolean(error), stdout, stderr }),
    ).stdin!.end(input);
  });
}

test("--json prints one value, and the file is really written", async () => {
  const args = { filename: "n.txt", text: "hi" };
  const action = JSON.stringify({ steps: [{ write_text: args }] });
  const { url } = await stubOllama([action]);
  const { stdout } = await ask(url, ["--json", "Save hi to n.txt"]);
  assert.deepEqual(JSON.parse(stdout), {
    answer: "Saved n.txt.",
    toolCalls: [{ name: "write_text", args, result: "Saved n.txt." }],
    model: "stub",
  });
  assert.equal(readFileSync(join(workspace, "files", "n.txt"), "utf8").trim(), "hi");
});

test("a chat remembers, outlives an error without a stack trace, and forgets on /new", async () => {
  const { url, requests } = await stubOllama(["A", { status: 500, error: "broke" }, "B", "C"]);
  const { stdout, stderr, failed } = await ask(url, [], "one\ntwo\nthree\n/new\nfour\n");
  assert.equal(stdout, "A\nB\nC\n");
  assert.match(stderr, /broke/);
  assert.doesNotMatch(stderr, /^\s+at /m);
  assert.ok(failed);
  assert.deepEqual(
    requests.map((request) => afterExamples(request).length),
    [1, 3, 3, 1],
  );
});
