// What lessons 08, 09 and 14 keep: the agent with no framework, and the timeline.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { dayOfWeek, weekday } from "../../lib/calendar.ts";
import { readLines, readReply } from "../../lib/chat.ts";
import { dispatch } from "../../lib/dispatch.ts";
import { timeline } from "../../lib/kit/figures/timeline.ts";
import { runAgent } from "../../lib/loop.ts";
import { stubOllama } from "../projects/agent/stub-ollama.ts";

test("lines come out whole wherever the bytes are cut", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", "é", "€", "😀", " "), minLength: 1 });
  const cuts = fc.array(fc.nat(60));
  const property = fc.asyncProperty(fc.array(line), cuts, async (lines, at) => {
    const bytes = Buffer.from(lines.join("\n"));
    const ends = [0, ...at.toSorted((a, b) => a - b), Infinity];
    const read: string[] = [];
    const chunks = ends.slice(1).map((end, index) => bytes.subarray(ends[index], end));
    for await (const one of readLines(chunks)) read.push(one);
    assert.deepEqual(read, lines);
  });
  await fc.assert(property, { seed: 8, numRuns: 200 });
});

test("a reply that breaks off does not pass for a short one", async () => {
  const half = '{"message":{"content":"Half"},"done":false}\n';
  await assert.rejects(readReply(new Response(half)), /before it was done/);
  await assert.rejects(readReply(new Response(`${half}{"error":"no memory"}\n`)), /no memory/);
});

test("only real dates have a weekday", () => {
  assert.equal(dayOfWeek("2000-02-29"), "Tuesday");
  for (const date of ["1900-02-29", "2031-13-01", "14/03/2031", "2031-3-4", "2031", ""]) {
    assert.throws(() => dayOfWeek(date), /YYYY-MM-DD/, date);
  }
});

test("the dispatcher answers every call with a message", async () => {
  const calls = [
    ["constructor", {}, /^Error: No tool/],
    ["weekday", { date: null }, /^Error: weekday needs: date/],
    ["weekday", { date: "soon" }, /^Error: "soon"/],
  ] as const;
  for (const [name, args, expected] of calls) {
    const { content } = await dispatch({ function: { name, arguments: args } }, [weekday]);
    assert.match(content, expected);
  }
});

test("the loop sends back each call with its result, and stops at its limit", async () => {
  const asks = { calls: [["weekday", { date: "2031-03-14" }]] as [string, object][] };
  const { url, requests } = await stubOllama([asks, "Friday.", asks]);
  Object.assign(process.env, { OLLAMA_HOST: url, CHAT_MODEL: "stub" });
  const history = [{ role: "user" as const, content: "Which day?" }];
  const roles = (messages) => messages.map(({ role }) => role).join(" ");

  const { messages, answered } = await runAgent(history, [weekday]);
  assert.deepEqual([answered, messages.at(-1)!.content, history.length], [true, "Friday.", 1]);
  assert.equal(roles(requests[1].messages), "system user assistant tool");
  assert.equal(requests[1].messages[3].content, "2031-03-14 is a Friday.");

  const stuck = await runAgent(history, [weekday], { limit: 2 });
  assert.equal(stuck.answered, false);
  assert.equal(roles(stuck.messages), "user assistant tool assistant tool");
});

test("a timeline is to scale, and keeps its labels as text", () => {
  const { svg, alt } = timeline([
    { label: "<b>", sent: 100, started: 100, ended: 102 },
    { label: "Second", sent: 100, started: 102, ended: 108 },
  ]).data;
  const bars = [...svg.matchAll(/points="([\d.]+),\S+ ([\d.]+),/g)].map(([, a, b]) => [+a, +b]);
  assert.equal(bars[1][0], bars[0][1]);
  assert.equal(bars[1][1] - bars[1][0], 3 * (bars[0][1] - bars[0][0]));
  assert.ok(!svg.includes("<b>"));
  assert.match(alt, /Second was sent at 0.0 and ran from 2.0 to 8.0/);
  assert.throws(() => timeline([{ label: "x", sent: NaN, started: 0, ended: 1 }]), /numbers/);
});
