import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { promisify } from "node:util";
import { scriptedModel } from "../../../lib/kit/chat/scripted-model.ts";
import { root, withSettings } from "../../../lib/kit/system/settings.ts";
import { readCases } from "../../../projects/eval/cases.ts";
import { isQuoted, tidyAnswer } from "../../../projects/generalist/answer.ts";
import { addressesIn } from "../../../projects/generalist/files/attach.ts";
import { typeOf } from "../../../projects/generalist/files/kind.ts";
import { buildSearchGraph } from "../../../projects/generalist/search/graph.ts";
import { passagesOf } from "../../../projects/generalist/search/sources.ts";
import { solve } from "../../../projects/generalist/solve.ts";
import { stubOllama } from "../agent/stub-ollama.ts";

const tasks = join(root, "projects/generalist/tasks");
const sample = (name) => join(tasks, "files", name);
const folder = mkdtempSync(join(tmpdir(), "planner-test-"));
after(() => rmSync(folder, { recursive: true }));
const saved = (name, text) => (writeFileSync(join(folder, name), text), join(folder, name));

const replying = (...replies) => scriptedModel(replies.map((reply) => JSON.stringify(reply)));
const move = (use, input, then = "answer") => ({ use, with: input, then });
const lastMessage = (model) => model.received.at(-1).at(-1).text;

describe("the planner", () => {
  test("records each step, and takes the last value without another call", async () => {
    const model = replying(
      move("calc", "6 * 7", "plan"),
      move("run_javascript", "42 .toString(2)"),
    );
    const { answer, toolCalls, notes } = await solve(model, { question: "Six sevens, in binary?" });
    assert.deepEqual(
      [answer, toolCalls.map(({ name }) => name), notes],
      ["101010", ["calc", "run_javascript"], []],
    );
    assert.match(lastMessage(model), /6 \* 7 = 42\nQuestion: Six/);
  });

  test("goes on after the sandbox has stopped some code", async () => {
    const model = replying(
      move("run_javascript", "new ArrayBuffer(1e9)"),
      move("run_javascript", "process.env.X"),
      move("calc", "1 + 1"),
    );
    assert.equal((await solve(model, { question: "Two?" })).answer, "2");
    assert.match(lastMessage(model), /memory limit[^]*no environment/);
  });

  test("stops at its limit, and at a repeat", async () => {
    const endless = scriptedModel((_, turn) => JSON.stringify(move("calc", `${turn} + 1`, "plan")));
    const stopped = await solve(endless, { question: "Count from 1.", maxSteps: 20 });
    assert.deepEqual([stopped.status, stopped.toolCalls.length], ["unanswered", 20]);
    const again = move("calc", "2 + 2", "plan");
    const { answer, toolCalls } = await solve(replying(again, again, { answer: "4" }), {
      question: "Four?",
    });
    assert.deepEqual([answer, toolCalls.length], ["4", 1]);
  });

  test("names a missing capability, and does not ask the model to guess", async () => {
    const { answer, status } = await withSettings({ WEB: "off" }, () =>
      solve(replying(move("search", "x")), { question: "Who?" }),
    );
    assert.equal(status, "blocked");
    assert.match(answer, /^No answer. The web is off.*set WEB/);
  });

  test("takes no answer from a crashed script, and shows its error", async () => {
    const files = [saved("crash.js", "null.x")];
    assert.match(
      (await solve(replying({ answer: "1" }), { question: "Output?", files })).answer,
      /^No answer.*TypeError/,
    );
  });

  test("ends on the spreadsheet's own error, and offers no other tool after it", async () => {
    const slip = { sql: "SELECT height FROM runners" };
    const { answer, toolCalls } = await solve(replying(slip, slip, move("calc", slip.sql)), {
      question: "Who is over 2 metres?",
      files: [sample("runners.csv")],
    });
    assert.match(answer, /^No answer. query_spreadsheet failed[^]*no such column: height/);
    assert.equal(toolCalls.length, 1);
  });

  test("shows what was found, when a later move fails", async () => {
    const model = replying({ sql: "SELECT COUNT(*), 7 FROM runners" }, move("calc", "SELECT 1"), {
      answer: "99",
    });
    const { answer } = await solve(model, { question: "Runners?", files: [sample("runners.csv")] });
    assert.match(answer, /query_spreadsheet gave[^]*12 \| 7\nThen calc failed/);
  });

  test("with no steps of its own, makes the opening move and can only answer", async () => {
    const model = replying(move("calc", "26 * 45"));
    const { toolCalls } = await solve(model, {
      question: "Rent?",
      files: [sample("minutes.txt")],
      maxSteps: 0,
    });
    assert.deepEqual(
      toolCalls.map(({ name }) => name),
      ["read_document"],
    );
  });

  test("marks an answer that is in no result", async () => {
    const { notes } = await solve(replying({ answer: "Ann" }), {
      question: "Who?",
      files: [sample("minutes.txt")],
    });
    assert.match(notes.join(), /model's own/);
  });

  test("lists a diagram's pieces when the question is not for a move", async () => {
    const files = [sample("position-5.png")];
    const { toolCalls } = await solve(replying({ answer: "f6" }), {
      question: "Where is the black king?",
      files,
    });
    assert.match(toolCalls[0].result, /black king on f6/);
  });

  test("calls a function of an attached script, and joins several files", async () => {
    const script = saved("twice.js", "function twice(n) { return 2 * n; }");
    assert.equal(
      (
        await solve(replying(move("call", "twice(21)")), {
          question: "What is twice of 21?",
          files: [script],
        })
      ).answer,
      "42",
    );
    const model = replying(
      move("query_spreadsheet", "How many runners?", "plan"),
      { sql: "SELECT COUNT(*) FROM runners" },
      move("calc", "12 + 26"),
    );
    const { answer } = await solve(model, {
      question: "Runners and plots?",
      files: [sample("runners.csv"), sample("minutes.txt")],
    });
    assert.equal(answer, "38");
    assert.match(lastMessage(model), /minutes.txt: [^]*26 plots[^]*gives 12/);
  });
});

describe("search", () => {
  const pages = { ferry: "The ferry was built by Oster.", Oster: "Oster has 85 staff." };
  const source = async (query) => (pages[query] ? [{ text: pages[query], from: query }] : []);
  const run = (model) =>
    buildSearchGraph(model, source).invoke({ question: "Staff?", query: "ferry" });

  test("refines its query until the answer is in the results", async () => {
    const { answer, tried } = await run(
      replying({ answer: "200" }, { search: "Oster" }, { answer: "85" }),
    );
    assert.deepEqual([answer, tried], ["85", ["ferry", "Oster"]]);
  });

  test("gives up after three searches", async () => {
    const { answer, tried } = await run(
      scriptedModel((_, turn) => JSON.stringify({ search: `try ${turn}` })),
    );
    assert.deepEqual([answer, tried.length], [undefined, 3]);
  });

  test("a sentence keeps its title, and a row its headings", () => {
    const texts = passagesOf(
      "It is old. It is tall.\n| Name | Height |\n|---|---|\n| Anvil | 35 |",
      "x",
      "Lights",
    ).map(({ text }) => text);
    assert.deepEqual(texts, [
      "Lights: It is old.",
      "Lights: It is tall.",
      "Lights: Name: Anvil; Height: 35",
    ]);
  });

  test("finds a fact on the sample site, and says where", async () => {
    const model = replying(move("search", "Port Averly yachts berths"), { answer: "140" });
    const { answer, notes } = await withSettings({ WEB: "sample" }, () =>
      solve(model, { question: "How many berths?" }),
    );
    assert.deepEqual([answer, notes.at(-1)], ["140", "Source: http://almanac.test/port-averly"]);
  });
});

describe("answers", () => {
  test("are tidied as the question asks", () => {
    for (const [written, question, tidy] of [
      ["1,250 litres.", "How many litres?", "1250"],
      ["Six", "How many?", "6"],
      ["1.005", "To two decimal places?", "1.01"],
      ["12 Angry Men", "Which film?", "12 Angry Men"],
      ["3 million", "How many people?", "3 million"],
      ["100,200", "List the codes.", "100,200"],
      ["U.S.A.", "Where?", "U.S.A."],
    ]) {
      assert.equal(tidyAnswer(written, question), tidy);
    }
  });

  test("are quoted only as whole words and numbers", () => {
    assert.ok(
      isQuoted("1850", "It is 1,850 m long.") && isQuoted("9, salt", "Salt, for nine days"),
    );
    assert.ok(!isQuoted("85", "It is 1,850 m long.") && !isQuoted("", "anything"));
  });
});

describe("files", () => {
  test("are known by their bytes", async () => {
    for (const [path, kind] of [
      [sample("cafe.xlsx"), "spreadsheet"],
      [sample("invoices.csv"), "spreadsheet"],
      [sample("collatz.py"), "python"],
      [sample("cipher.js"), "javascript"],
      [sample("booking.html"), "document"],
      [join(root, "data/handbook.txt"), "document"],
      [join(root, "images/cat.jpg"), "picture"],
    ]) {
      assert.equal((await typeOf(readFileSync(path), "download")).kind, kind, path);
    }
    assert.equal((await typeOf(readFileSync(sample("cafe.xlsx")), "cafe.py")).kind, "spreadsheet");
    assert.equal((await typeOf(Buffer.from("BMI,age\n21,30\n24,41"), "x")).kind, "spreadsheet");
    const old = Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.alloc(600, 1)]);
    await assert.rejects(typeOf(old, "x.xlsx"), /old Office format/);
  });

  test("come by address or by task id, through the guard", async (t) => {
    const paths: string[] = [];
    const server = createServer(
      ({ url }, response) => (paths.push(url!), response.end(readFileSync(sample("cafe.xlsx")))),
    );
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    t.after(() => (server.close(), server.closeAllConnections()));
    const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    const ask = (values, request) =>
      withSettings({ WEB: "wikipedia", WEB_ALLOW: "", ...values }, () =>
        solve(replying({ sql: "SELECT COUNT(*) FROM sales" }), { question: "Rows?", ...request }),
      );
    await assert.rejects(ask({}, { files: [`http://${host}/a`] }), /WEB_ALLOW/);
    await assert.rejects(ask({ WEB: "off" }, { files: [`http://${host}/a`] }), /web is off/);
    await assert.rejects(
      ask({ TASK_FILES_URL: `http://${host}` }, { taskId: "../a" }),
      /not a task id/,
    );
    assert.equal(
      (await ask({ WEB_ALLOW: host }, { question: `Rows in http://${host}/b?` })).answer,
      "24",
    );
    assert.equal(
      (await ask({ TASK_FILES_URL: `http://${host}/files/` }, { taskId: "c-1" })).answer,
      "24",
    );
    assert.deepEqual(paths, ["/b", "/files/c-1"]);
  });

  test("an address ends before the sentence does", () => {
    assert.deepEqual(addressesIn("See (http://a.test/x), or http://a.test/y_(z)."), [
      "http://a.test/x",
      "http://a.test/y_(z)",
    ]);
  });
});

test("there are 24 test tasks or more, and none is a development task", () => {
  const [development, reported] = ["development", "test"].map((name) =>
    readCases(join(tasks, `${name}.jsonl`)),
  );
  const key = ({ question, files }) => `${question} ${files}`;
  assert.ok(reported.length >= 24);
  assert.deepEqual(
    reported.map(key).filter((one) => development.map(key).includes(one)),
    [],
  );
});

test("the command gives one JSON value, and logs to stderr", async () => {
  const ollama = await stubOllama([
    '{"sql":"SELECT club FROM nowhere"}',
    '{"sql":"SELECT COUNT(*) FROM runners"}',
  ]);
  const env = {
    ...process.env,
    OLLAMA_HOST: ollama.url,
    CHAT_MODEL: "stub",
    WORKBOOK_REPLIES: "live",
  };
  const args = [
    "--import",
    "tsx",
    "projects/generalist/cli.ts",
    "--json",
    "--verbose",
    "--file",
    sample("runners.csv"),
    "How many ran?",
  ];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { cwd: root, env });
  const { answer, toolCalls, model } = JSON.parse(stdout);
  assert.deepEqual([answer, toolCalls[0].name, model], ["12", "query_spreadsheet", "stub"]);
  assert.match(stderr, /inspect[^]*Select FROM runners[^]*record/);
  assert.match(
    ollama.requests[1].format.anyOf.at(-1).properties.sql.pattern,
    /runner\|club\|age\|minutes/,
  );
});
