// The graph of lesson 05, with an agent node that a small model can be trusted in.
// It imports nothing from Node, so the site runs it in a browser too.
import {
  END,
  MessagesValue,
  START,
  StateGraph,
  StateSchema,
  type LangGraphRunnableConfig,
} from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { decide, type AgentOptions } from "./decide.ts";

export type { AgentOptions };

const State = new StateSchema({ messages: MessagesValue });

/** With `streamMode: "custom"`, the graph also streams the answer so far, as a string. */
export function createLocalAgent(options: AgentOptions) {
  async function callModel(state: typeof State.State, config: LangGraphRunnableConfig) {
    const listener = { onAnswer: config.writer, signal: config.signal };
    return { messages: [await decide(options, state.messages, listener)] };
  }

  return new StateGraph(State)
    .addNode("agent", callModel)
    .addNode("tools", new ToolNode(options.tools))
    .addEdge(START, "agent")
    .addConditionalEdges("agent", toolsCondition, ["tools", END])
    .addEdge("tools", "agent")
    .compile();
}

/** @deprecated Use createLocalAgent. LangChain has another function of this name. */
export const createAgent = createLocalAgent;

export type Agent = ReturnType<typeof createLocalAgent>;
