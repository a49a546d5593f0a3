import assert from "node:assert/strict";
import { test } from "node:test";
import { calc } from "../../../../lib/calc.ts";
import { buildAgent } from "../../../../lib/graph.ts";
import { callsTool, scriptedModel } from "../../../../lib/kit/chat/scripted-model.ts";
import { invokeWithinLimit } from "../../../../lib/kit/chat/step-limit.ts";

const run = (script) =>
  invokeWithinLimit(buildAgent(scriptedModel(script), [calc]), { messages: "Hi" });

test("a loop is stopped with a notice and its messages, and any other error is thrown", async (t) => {
  const log = t.mock.method(console, "log", () => {});
  assert.equal((await run(["Hello."])).messages.at(-1).text, "Hello.");
  assert.equal(log.mock.callCount(), 0);
  const { messages } = await run(() => callsTool("calc", { expression: "1 + 1" }));
  assert.equal(messages.length, 11);
  assert.match(log.mock.calls[0].arguments[0], /Stopped after 10 steps/);
  await assert.rejects(
    run(() => assert.fail("The server is down.")),
    /server is down/,
  );
});
