import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { wasCutOff, withoutThinking } from "../../../../lib/kit/chat/reply.ts";

test("any answer survives any reasoning before it, with or without the opening tag", () => {
  const reasoning = fc.stringMatching(/^[A-Z][^<`]*$/);
  const answer = fc.stringMatching(/^[\w{][^<]*$/);
  fc.assert(
    fc.property(fc.constantFrom("", "<think>"), reasoning, answer, (open, thought, text) => {
      assert.equal(withoutThinking(`${open}${thought}\n</think>\n\n${text}`), text);
      assert.equal(withoutThinking(text), text);
    }),
    { seed: 1 },
  );
});

test("both kinds of server can say that a reply was cut off", () => {
  assert.ok(wasCutOff({ response_metadata: { done_reason: "length" } }));
  assert.ok(wasCutOff({ response_metadata: { finish_reason: "length" } }));
  assert.ok(!wasCutOff({ response_metadata: { done_reason: "stop", finish_reason: "stop" } }));
});
