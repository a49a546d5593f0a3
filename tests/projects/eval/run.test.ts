import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { tool } from "@langchain/core/tools";
import { calc } from "../../../lib/calc.ts";
import { root } from "../../../lib/kit/system/settings.ts";
import { evaluate } from "../../../projects/eval/evaluate.ts";
import { openJournal } from "../../../projects/eval/journal.ts";
import { runCase } from "../../../projects/eval/run.ts";
import { stubOllama } from "../agent/stub-ollama.ts";

const folder = mkdtempSync(join(tmpdir(), "eval-"));
after(() => rmSync(folder, { recursive: true, force: true }));
Object.assign(process.env, { WORKSPACE_DIR: join(folder, "workspace"), CHAT_MODEL: "stub" });

function write(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}
const casesFile = (name, cases) => write(name, cases.map((one) => JSON.stringify(one)).join("\n"));

test("a run that the model cuts short carries on, and asks no case twice", async () => {
  const file = casesFile(
    "resume.jsonl",
    ["a", "b", "c"].map((it) => ({ question: it, answer: it })),
  );
  let isBusy = true;
  const { url, requests } = await stubOllama(({ messages }) => {
    const asked = messages.at(-1).content;
    return asked === "b" && isBusy ? { status: 503, error: "queue full" } : asked;
  });
  process.env.OLLAMA_HOST = url;
  const run = () => evaluate({ agent: "plain", casesFile: file });
  await assert.rejects(run(), /too busy/);
  isBusy = false;
  const { report } = await run();
  assert.deepEqual(
    requests.map(({ messages }) => messages.at(-1).content),
    ["a", "b", "b", "c"],
  );
  assert.deepEqual([report.passed, report.total, report.model], [3, 3, "stub"]);
  assert.ok(report.tokensIn > 0 && report.tokensOut > 0);
  assert.deepEqual(
    report.cases.map(({ trace }) => trace.length),
    [1, 1, 1],
  );
  await run();
  assert.equal(requests.length, 7, "a finished run is not reused");
});

test("a case's file is judged and removed, a loop is a fault, and markup stays text", async () => {
  const markup = "<script>alert(1)</script>";
  const file = casesFile("files.jsonl", [
    { question: "save", file: { name: "a.txt", holds: "42" } },
    { question: "loop", tools: ["calc"] },
    { kind: markup, question: markup, answer: "nothing" },
  ]);
  const { url } = await stubOllama(({ messages }) => {
    if (messages[1].content === "loop") return { calls: [["calc", { expression: "1" }]] };
    if (messages.at(-1).content !== "save") return markup;
    return { calls: [["write_text", { filename: "a.txt", text: "42" }]] };
  });
  process.env.OLLAMA_HOST = url;
  const { report, page } = await evaluate({ agent: "plain", casesFile: file });
  assert.deepEqual(
    report.cases.map(({ fault }) => fault),
    [undefined, "it was still calling tools at the step limit", 'the answer lacks "nothing"'],
  );
  assert.ok(!existsSync(join(folder, "workspace", "files")));
  assert.ok(!readdirSync(join(folder, "workspace", "eval")).some((it) => it.startsWith("files-")));
  const html = readFileSync(page, "utf8");
  assert.doesNotMatch(html, /<script/);
  assert.match(html, /step limit<\/p>(<pre>calc [^<]+<\/pre>){5}\n/, "the calls of the loop");
  assert.match(html, /5 model calls · \d+ tokens in, \d+ out/);
});

test("an agent that throws keeps its tool calls, and a wrapped tool counts once", async () => {
  const labels = { name: "sums", description: "Adds up.", schema: calc.schema };
  const sums = tool((args) => calc.invoke(args), labels);
  const agent = async () => {
    await sums.invoke({ expression: "6 * 7" });
    await sums.invoke({ expression: "6 *" });
  };
  const { fault, toolCalls } = await runCase(() => agent, { id: "1", question: "?", tools: [] });
  assert.deepEqual(toolCalls, [
    { name: "sums", args: { expression: "6 * 7" }, result: "6 * 7 = 42" },
    { name: "sums", args: { expression: "6 *" }, result: fault },
  ]);
});

test("a tool where none was needed is named as such", async () => {
  const agent = async () => ({ answer: "Hi", toolCalls: [{ name: "calc", args: {}, result: "" }] });
  const { fault } = await runCase(() => agent, { id: "1", question: "Hello", tools: [] });
  assert.equal(fault, "used calc, but needed no tool");
});

test("an agent that never answers is stopped at the time limit", async () => {
  const one = { id: "1", kind: "", question: "?", tools: [] };
  const result = await runCase(() => () => new Promise(() => {}), one, 0.05);
  assert.deepEqual([result.passed, result.fault], [false, "No answer in 0.05 s."]);
});

test("a version 1 journal opens, with a last line that a kill cut short", () => {
  const journal = openJournal(join(import.meta.dirname, "fixtures", "journal-v1.jsonl"));
  const one = { id: "1", kind: "other", question: "a", answer: ["a"] };
  assert.equal(journal.find(one)?.passed, true);
  assert.equal(journal.find({ ...one, answer: ["b"] }), undefined);
});

test("the command scores a learner's own agent, and prints one JSON value", async () => {
  const agent = write("mine.ts", 'export default (q: string) => (console.log("hm"), q.length);');
  const file = casesFile(
    "own.jsonl",
    [3, 4].map((expected) => ({ question: "abc", expected })),
  );
  const args = ["--import", "tsx", "projects/eval/cli.ts", "--agent", agent, "--cases", file];
  const failure = await promisify(execFile)(
    process.execPath,
    [...args, "--json", "--at-least", "51"],
    { cwd: root },
  ).catch((error) => error);
  const { passed, total, cases } = JSON.parse(failure.stdout);
  assert.deepEqual([failure.code, passed, total, cases.length], [1, 1, 2, 2]);
  assert.match(failure.stderr, /1 of 2 is below 51%/);
});
