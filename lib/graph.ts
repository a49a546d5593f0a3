import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, SystemMessage } from "@langchain/core/messages";
import type { StructuredToolInterface } from "@langchain/core/tools";
import { END, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { AgentState, SYSTEM_PROMPT } from "./state.ts";

/** Goes on to the tools if the model asked for any, and otherwise ends the run. */
export function shouldContinue(state: typeof AgentState.State): "tools" | typeof END {
  const last = state.messages.at(-1);
  const wantsTool = AIMessage.isInstance(last) && last.tool_calls?.length;
  return wantsTool ? "tools" : END;
}

/** The plain agent: the model and its tools take turns until the model answers in words. */
export function buildAgent(
  model: BaseChatModel,
  tools: StructuredToolInterface[],
  systemPrompt: string = SYSTEM_PROMPT,
) {
  if (!model.bindTools) throw new Error("This model cannot call tools.");
  const modelWithTools = model.bindTools(tools);

  async function callModel(state: typeof AgentState.State) {
    const prompt = [new SystemMessage(systemPrompt), ...state.messages];
    return { messages: [await modelWithTools.invoke(prompt)] };
  }

  return new StateGraph(AgentState)
    .addNode("agent", callModel)
    .addNode("tools", new ToolNode(tools))
    .addEdge(START, "agent")
    .addConditionalEdges("agent", shouldContinue, ["tools", END])
    .addEdge("tools", "agent")
    .compile();
}
