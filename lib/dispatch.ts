import type { Message, Tool, ToolCall } from "./chat.ts";

/** Runs one tool call. Whatever happens, the model gets a message that it can act on. */
export async function dispatch(call: ToolCall, tools: Tool[]): Promise<Message> {
  const { name, arguments: args } = call.function;
  try {
    const tool = tools.find((tool) => tool.name === name);
    if (!tool) throw new Error(`No tool is called ${name}.`);
    const missing = tool.parameters.required.filter((key) => args[key] == null);
    if (missing.length) throw new Error(`${name} needs: ${missing.join(", ")}.`);
    return { role: "tool", tool_name: name, content: await tool.run(args) };
  } catch (error) {
    const reason = error instanceof Error ? error.message : error;
    return { role: "tool", tool_name: name, content: `Error: ${reason}` };
  }
}
