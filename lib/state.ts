import { MessagesValue, StateSchema } from "@langchain/langgraph";

/** All that an agent knows: a list of messages, to which each step adds. */
export const AgentState = new StateSchema({ messages: MessagesValue });

/** The standing orders. They go in front of the messages at every call, and are not stored. */
export const SYSTEM_PROMPT = [
  "You are a helpful assistant for university students.",
  "Use a tool when one fits the question, and answer from its result.",
  "Keep your answers short.",
].join(" ");
