import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { AIMessage } from "@langchain/core/messages";
import fc from "fast-check";
import iconv from "iconv-lite";
import { rewriteWith } from "../../../lib/drafter.ts";
import { diffText } from "../../../lib/kit/system/diff.ts";
import { readEditable, replaceEditable } from "../../../lib/kit/system/editable-file.ts";
import { scriptedModel } from "../../../lib/kit/chat/scripted-model.ts";
import { root } from "../../../lib/kit/system/settings.ts";
import { converse } from "../../../projects/draft/converse.ts";
import { openDrafts } from "../../../projects/draft/drafts.ts";
import { stubOllama } from "../agent/stub-ollama.ts";

const workspace = mkdtempSync(join(tmpdir(), "draft é "));
process.env.WORKSPACE_DIR = workspace;
const files = join(workspace, "files");
mkdirSync(files);
after(() => rmSync(workspace, { recursive: true, force: true }));

const put = (name, content) => writeFileSync(join(files, name), content);
const text = (name) => readFileSync(join(files, name), "utf8");

async function addLine(draft, request) {
  if (request === "fail") throw new Error("The model is down.");
  return `${draft}\n${request}`.trim();
}

/** Each answer is a line, or a function that does something meanwhile and then gives the line. */
async function talk(name, request, answers, drafts = openDrafts(addLine)) {
  const seen: string[] = [];
  const person = {
    tell: (line) => seen.push(line),
    showDiff: (diff) => seen.push(diff),
    async ask() {
      const answer = answers.shift();
      return typeof answer === "function" ? answer(seen) : answer;
    },
  };
  return { ...(await converse(drafts, person, name, request)), seen };
}

test("the file changes only at a yes, and then to the draft that was shown", async () => {
  put("a.txt", "one\n");
  const approve = (seen) => {
    assert.equal(text("a.txt"), "one\n");
    assert.equal(seen.at(-1), "  one\n+ two\n+ yes, but shorter");
    return " Y ";
  };
  assert.equal((await talk("a.txt", "two", ["yes, but shorter", approve])).outcome, "saved");
  assert.equal(text("a.txt"), "one\ntwo\nyes, but shorter\n");
});

test("no discards, while an empty line or leaving keeps the draft", async () => {
  assert.equal((await talk("new/b.txt", "hello", [""])).outcome, "waiting");
  assert.equal((await talk("new/b.txt", "", [])).draft, "hello");
  assert.deepEqual(await openDrafts(addLine).list(), [{ file: "new/b.txt", request: "hello" }]);
  assert.equal((await talk(join(files, "new", "b.txt"), "", ["n"])).outcome, "rejected");
  assert.deepEqual(await openDrafts(addLine).list(), []);
  assert.ok(!existsSync(join(files, "new")));
});

test("an edit by hand is shown before it is saved", async () => {
  const edit = (seen) => {
    writeFileSync(seen.at(-1).split("\n")[1], "mine\r\n");
    return "";
  };
  const { seen } = await talk("c.txt", "theirs", ["e", edit, "y"]);
  assert.equal(seen.at(-1), "+ mine");
  assert.equal(text("c.txt"), "mine\n");
});

test("a yes does not count once the file or the draft has changed", async () => {
  put("d.txt", "£5\n");
  const afterFileChange = () => (put("d.txt", "£6\n"), "y");
  const afterRevision = async () => (await talk("d.txt", "unseen", [""]), "y");
  const { outcome, seen } = await talk("d.txt", "tea", [afterFileChange, afterRevision, "n"]);
  assert.equal(outcome, "rejected");
  assert.equal(text("d.txt"), "£6\n");
  assert.ok(seen.includes("- £6\n+ £5\n+ tea"));
  assert.equal(seen.at(-1), "- £6\n+ £5\n+ tea\n+ unseen");
});

test("an answer that is no decision asks again, and a later one still works", async () => {
  const drafts = openDrafts(addLine);
  await drafts.start("e.txt", "hello");
  for (const answer of ["approve", true, { type: "edit" }]) {
    assert.match((await drafts.decide("e.txt", answer as never)).warning, /not understood/);
  }
  assert.ok(!existsSync(join(files, "e.txt")));
  assert.equal((await drafts.decide("e.txt", { type: "approve" })).outcome, "saved");
});

test("a failed revision keeps the draft, and a failed start leaves nothing waiting", async () => {
  const { seen } = await talk("f.txt", "kept", ["fail", "y"]);
  assert.ok(seen.includes("The model is down."));
  assert.equal(text("f.txt"), "kept\n");
  await assert.rejects(talk("f.txt", "fail", []), /model is down/);
  assert.deepEqual(await openDrafts(addLine).list(), []);
});

test("a reply that is empty or cut off is no draft", async () => {
  const cut = new AIMessage({ content: "Half", response_metadata: { done_reason: "length" } });
  for (const reply of [cut, " \n"]) {
    await assert.rejects(rewriteWith(scriptedModel([reply]))("text", "more"), /did not finish/);
  }
});

test("files are read however they were saved, and keep their line ends", async () => {
  const saved = [
    ["café\r\ntea\r\n", "café\r\ncake\r\n"],
    ["\ufeffcafé\ntea", "\ufeffcafé\ncake\n"],
    [iconv.encode("café\r\ntea\r\n", "windows-1252"), "\ufeffcafé\r\ncake\r\n"],
    [iconv.encode("café\r\ntea\r\n", "utf-16"), "\ufeffcafé\r\ncake\r\n"],
  ];
  for (const [before, expected] of saved) {
    put("g.txt", before);
    assert.equal(await readEditable("g.txt"), "café\ntea");
    for (const time of ["first", "again, as after a kill"]) {
      assert.ok(await replaceEditable("g.txt", "café\ntea", "café\ncake"), time);
    }
    assert.equal(text("g.txt"), expected);
  }
});

test("links, paths that lead out, and files that cannot be rewritten are refused", async () => {
  writeFileSync(join(workspace, "outside.txt"), "safe");
  symlinkSync(workspace, join(files, "door"), "junction");
  put("long.txt", "x".repeat(6001));
  put("paper.txt", "%PDF-1.7");
  const refusals = {
    "../outside.txt": /leads outside/,
    "door/outside.txt": /link/,
    door: /link/,
    "long.txt": /6,000 characters/,
    "paper.txt": /a PDF/,
  };
  for (const [name, reason] of Object.entries(refusals)) {
    await assert.rejects(talk(name, "more", ["y"]), reason);
    await assert.rejects(replaceEditable(name, "safe", "lost"), reason);
  }
  assert.equal(readFileSync(join(workspace, "outside.txt"), "utf8"), "safe");
});

test("a diff shows every change, and nothing that could redraw a terminal", () => {
  const lines = fc.string({ unit: fc.constantFrom("a", "b", "\n", "\r", "\x1b", "\u202e", "-") });
  const property = fc.property(lines, lines, (before, after) => {
    const diff = diffText(before, after);
    assert.equal(/^[-+] /m.test(diff), before !== after);
    for (const hidden of ["\r", "\x1b", "\u202e"]) assert.ok(!diff.includes(hidden));
  });
  fc.assert(property, { seed: 13, numRuns: 300 });
});

test("the command carries on in a new process with what is piped in", async () => {
  await talk("h.txt", "first", [""]);
  const { url, requests } = await stubOllama(["second"]);
  const env = { ...process.env, OLLAMA_HOST: url, CHAT_MODEL: "stub" };
  const argv = ["scripts/run.mjs", "projects/draft/cli.ts", "--json", "h.txt"];
  const stdout = await new Promise<string>((resolve, reject) => {
    execFile(process.execPath, argv, { cwd: root, env }, (error, out) =>
      error ? reject(error) : resolve(out),
    ).stdin!.end("again\ny\n");
  });
  assert.deepEqual(JSON.parse(stdout), { file: "h.txt", outcome: "saved", draft: "second" });
  assert.equal(requests[0].messages.at(-1).content, "Text:\nfirst\n\nChange: again");
  assert.equal(text("h.txt"), "second\n");
});

test("a model's reasoning is no part of the draft, but the file's own tag is", async () => {
  const rewrite = (reply, original = "Old") => rewriteWith(scriptedModel([reply]))(original, "x");
  assert.equal(await rewrite("The user wants a change.\n</think>\n\nNew"), "New");
  await assert.rejects(rewrite("<think>The user wants"), /did not finish/);
  assert.equal(
    await rewrite("End with </think> now", "End with </think>"),
    "End with </think> now",
  );
  const cut = new AIMessage({ content: "Ne", response_metadata: { finish_reason: "length" } });
  await assert.rejects(rewrite(cut), /did not finish/);
});
