// An agent that loops or throws returns nothing, so its tool calls are noted as they happen.
import type { CallbackHandlerMethods } from "@langchain/core/callbacks/base";
import { ToolMessage } from "@langchain/core/messages";
import { messageOf } from "../../lib/kit/system/errors.ts";
import { parseObject } from "../../lib/kit/system/json.ts";
import type { Outcome } from "../agent/conversation.ts";

type ToolCall = Outcome["toolCalls"][number];

export function toolLog(calls: ToolCall[]): CallbackHandlerMethods & { awaitHandlers: true } {
  const byRun = new Map<string, ToolCall>();
  return {
    awaitHandlers: true,
    handleToolStart(_tool, input, runId, parentRunId = "", _tags, _metadata, name = "a tool") {
      const call = { name, args: parseObject(input) ?? { input }, result: "" };
      byRun.set(runId, call);
      // A tool that wraps another is one call, as far as the model knows.
      if (!byRun.has(parentRunId)) calls.push(call);
    },
    handleToolEnd(output: unknown, runId) {
      byRun.get(runId)!.result = ToolMessage.isInstance(output) ? output.text : String(output);
    },
    handleToolError(error, runId) {
      byRun.get(runId)!.result = messageOf(error);
    },
  };
}
