// The loop by hand. It writes checkpoints as a graph does, so a graph can carry on from them.
import { HumanMessage, ToolMessage, type BaseMessage } from "@langchain/core/messages";
import type { ToolCall } from "@langchain/core/messages/tool";
import { emptyCheckpoint, type BaseCheckpointSaver } from "@langchain/langgraph-checkpoint";
import { messageOf, WorkbookError } from "../../../lib/kit/system/errors.ts";
import type { Tool } from "../../agent/actions.ts";
import { MAX_ROUNDS, type Engine } from "./engine.ts";

export const handEngine: Engine = async (parts, thread, question, listener) => {
  const { step, tools, checkpointer } = parts;
  const { messages, save } = await openThread(checkpointer, thread);

  async function add(message: BaseMessage): Promise<void> {
    message.id ??= crypto.randomUUID();
    messages.push(message);
    await save();
    listener.onMessages(messages);
  }

  await add(new HumanMessage(question));
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const reply = await step(messages, listener);
    await add(reply);
    if (!reply.tool_calls?.length) return;
    for (const call of reply.tool_calls) await add(await runTool(tools, call));
  }
  throw new WorkbookError(`There was no answer after ${MAX_ROUNDS} rounds.`, "Ask in other words.");
};

async function runTool(tools: Tool[], { id = "", name, args }: ToolCall): Promise<ToolMessage> {
  try {
    const tool = tools.find((one) => one.name === name);
    if (!tool) throw new Error(`There is no tool called ${name}.`);
    // Given a whole call, a tool returns a message with its artifact.
    return await tool.invoke({ type: "tool_call", id, name, args });
  } catch (error) {
    return new ToolMessage({ name, tool_call_id: id, content: messageOf(error), status: "error" });
  }
}

async function openThread(checkpointer: BaseCheckpointSaver, thread_id: string) {
  const latest = await checkpointer.getTuple({ configurable: { thread_id } });
  const messages = (latest?.checkpoint.channel_values.messages ?? []) as BaseMessage[];
  let config = latest?.config ?? { configurable: { thread_id } };
  let step = latest?.metadata?.step ?? -1;
  let version = Number(latest?.checkpoint.channel_versions.messages ?? 0);

  async function save(): Promise<void> {
    version = checkpointer.getNextVersion(version);
    const channel_versions = { messages: version };
    const checkpoint = { ...emptyCheckpoint(), channel_values: { messages }, channel_versions };
    const metadata = { source: "update" as const, step: ++step, parents: {} };
    config = await checkpointer.put(config, checkpoint, metadata, channel_versions);
  }
  return { messages, save };
}
