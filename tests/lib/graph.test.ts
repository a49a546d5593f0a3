import assert from "node:assert/strict";
import { test } from "node:test";
import { AIMessage, HumanMessage } from "@langchain/core/messages";
import { END } from "@langchain/langgraph";
import { calc } from "../../lib/calc.ts";
import { buildAgent, shouldContinue } from "../../lib/graph.ts";
import { callsTool, scriptedModel } from "../../lib/kit/chat/scripted-model.ts";
import { SYSTEM_PROMPT } from "../../lib/state.ts";

const question = () => ({ messages: [new HumanMessage("Go.")] });
const types = (messages) => messages.map(({ type }) => type).join(" ");

test("only a reply with a tool call leads to the tools", () => {
  assert.equal(shouldContinue({ messages: [callsTool("calc", {})] }), "tools");
  for (const messages of [
    [],
    [new AIMessage({ content: "", tool_calls: [] })],
    question().messages,
  ]) {
    assert.equal(shouldContinue({ messages }), END);
  }
});

test("the model sees each result, errors included, until it answers", async () => {
  const calls = ["1 / 0", "1 / 4"].map((expression) => callsTool("calc", { expression }));
  const model = scriptedModel([...calls, "A quarter."]);
  const { messages } = await buildAgent(model, [calc]).invoke(question());
  assert.equal(types(messages), "human ai tool ai tool ai");
  assert.equal(model.received[1].at(-1).status, "error");
  assert.equal(model.received[2].at(-1).text, "1 / 4 = 0.25");
  assert.deepEqual(model.tools, [calc]);
});

test("the system prompt leads every call and is never stored", async () => {
  const model = scriptedModel(["One.", "Two."]);
  const first = await buildAgent(model, []).invoke(question());
  const followUp = { messages: [...first.messages, new HumanMessage("Again.")] };
  const second = await buildAgent(model, [], "Be a pirate.").invoke(followUp);
  assert.deepEqual(
    model.received.map(([system]) => system.text),
    [SYSTEM_PROMPT, "Be a pirate."],
  );
  assert.equal(types(second.messages), "human ai human ai");
});
