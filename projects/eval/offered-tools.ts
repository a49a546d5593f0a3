// The tools that a case brings. They do nothing, and note each call.
import type { CallbackHandlerMethods } from "@langchain/core/callbacks/base";
import { DynamicStructuredTool, type StructuredToolInterface } from "@langchain/core/tools";
import type { Outcome } from "../agent/conversation.ts";
import type { ToolDefinition } from "./calls.ts";

const RESULT = "Done.";

export function offeredTools(
  definitions: ToolDefinition[],
  calls: Outcome["toolCalls"],
): StructuredToolInterface[] {
  return definitions.map(({ name, description, parameters }) => {
    const schema = structuredClone(parameters);
    const func = async (): Promise<string> => RESULT;
    const tool: StructuredToolInterface = new DynamicStructuredTool({
      name,
      description,
      schema,
      func,
    });
    // Noted before the schema is checked: a call with a wrong type is a wrong call, not no call.
    const invoke = tool.invoke.bind(tool);
    tool.invoke = (input, config) => {
      const sent = input as Record<string, unknown>;
      const args = (sent?.type === "tool_call" ? sent.args : sent) as Record<string, unknown>;
      calls.push({ name, args: args ?? {}, result: RESULT });
      return invoke(input, config);
    };
    return tool;
  });
}

/**
 * Ends a case where the agent turns to its model again after enough calls. The words that it would
 * write are not judged, and take most of the time.
 */
export function endBeforeAnswer(
  hasEnoughCalls: () => boolean,
  end: () => void,
): CallbackHandlerMethods & { awaitHandlers: true } {
  return {
    awaitHandlers: true,
    async handleChatModelStart() {
      if (!hasEnoughCalls()) return;
      end();
      // ChatOllama sends its request even when the signal has fired, so it is never let go on.
      await new Promise(() => {});
    },
  };
}
