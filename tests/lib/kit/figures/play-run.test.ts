import assert from "node:assert/strict";
import { test } from "node:test";
import { Command, END, interrupt, MemorySaver, START } from "@langchain/langgraph";
import { StateGraph, StateSchema } from "@langchain/langgraph";
import { z } from "zod";
import { calc } from "../../../../lib/calc.ts";
import { buildAgent } from "../../../../lib/graph.ts";
import { drawGraph, playRun } from "../../../../lib/kit/index.ts";
import { callsTool, scriptedModel } from "../../../../lib/kit/chat/scripted-model.ts";

const sum = callsTool("calc", { expression: "6 * 7" });
const question = { messages: [{ role: "user", content: "Six sevens?" }] };
const arrows = (edges) => edges.map(({ from, to }) => `${from}>${to}`);
const edgesWith = (name, svg) =>
  [...svg.matchAll(/class="(edge[^"]*)" data-from="(\w+)" data-to="(\w+)"/g)]
    .filter(([, classes]) => classes.includes(name))
    .map(([, , from, to]) => `${from}>${to}`)
    .sort();
const Notes = new StateSchema({ left: z.string().optional(), right: z.number().optional() });

test("a run holds each step's node, edge and change, and the final state", async () => {
  const { data, state, path } = await playRun(
    buildAgent(scriptedModel([sum, "42."]), [calc]),
    question,
  );
  assert.deepEqual(path, ["agent", "tools", "agent"]);
  assert.deepEqual(arrows([...data.steps, data.end].flatMap(({ edges }) => edges)), [
    "__start__>agent",
    "agent>tools",
    "tools>agent",
    "agent>__end__",
  ]);
  assert.deepEqual(data.input.messages, [{ role: "human", text: "Six sevens?" }]);
  assert.deepEqual(data.steps[1].change.messages, [
    { role: "tool", name: "calc", text: "6 * 7 = 42" },
  ]);
  assert.equal(state.messages.length, 4);
  assert.match(data.model, /stands in/);
});

test("only the path taken is lit, and only conditional edges are dashed", async () => {
  const graph = buildAgent(scriptedModel(["Hello."]), [calc]);
  const { svg } = (await playRun(graph, question)).data;
  assert.deepEqual(edgesWith("taken", svg), ["__start__>agent", "agent>__end__"]);
  assert.deepEqual(edgesWith("conditional", svg), ["agent>__end__", "agent>tools"]);
  assert.equal(svg.match(/dasharray/g).length, 2);
  assert.equal((await drawGraph(graph, { path: ["agent"] })).data.svg, svg);
  assert.doesNotMatch((await drawGraph(graph)).data.svg, /taken/);
  await assert.rejects(drawGraph(graph, { path: ["model"] }), /no node "model"/);
});

test("the step limit is shown, and any other error is thrown", async () => {
  const stuck = buildAgent(
    scriptedModel(() => sum),
    [calc],
  );
  const { data, path } = await playRun(stuck, question, { recursionLimit: 3 });
  assert.deepEqual([data.end.status, data.end.edges, path.length], ["step-limit", [], 3]);
  await assert.rejects(playRun(buildAgent(scriptedModel([]), []), question), /called 1 times/);
});

test("branches share a round, and a join has an edge from each", async () => {
  const graph = new StateGraph(Notes)
    .addNode("a", () => ({ left: "tea" }))
    .addNode("b", () => ({ right: 2 }))
    .addNode("join", () => ({}))
    .addEdge(START, "a")
    .addEdge(START, "b")
    .addEdge(["a", "b"], "join")
    .addEdge("join", END)
    .compile();
  const { steps } = (await playRun(graph, {})).data;
  assert.deepEqual(
    steps.map(({ round, edges, change }) => [round, arrows(edges), change.values]),
    [
      [1, ["__start__>a"], { left: "tea" }],
      [1, ["__start__>b"], { right: "2" }],
      [2, ["a>join", "b>join"], {}],
    ],
  );
});

test("a run can pause and be resumed", async () => {
  const graph = new StateGraph(Notes)
    .addNode("ask", () => ({ left: interrupt("Tea?") }))
    .addEdge(START, "ask")
    .addEdge("ask", END)
    .compile({ checkpointer: new MemorySaver() });
  const config = { configurable: { thread_id: "1" } };
  const paused = await playRun(graph, { right: 1 }, config);
  assert.deepEqual(paused.data.end, { status: "interrupted", edges: [], note: "paused: Tea?" });
  assert.deepEqual([paused.state.right, paused.state.__interrupt__.length], [1, 1]);
  const resumed = await playRun(graph, new Command({ resume: "yes" }), config);
  assert.deepEqual(resumed.data.input.values, { resume: "yes" });
  assert.deepEqual(resumed.state, { left: "yes", right: 1 });
  assert.deepEqual(arrows(resumed.data.end.edges), ["ask>__end__"]);
});
