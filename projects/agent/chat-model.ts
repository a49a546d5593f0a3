// The chat model of every finished program: the server that CHAT_URL names, or else Ollama.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { connectChatServer } from "../../lib/kit/chat/chat-server.ts";
import { needsOllama } from "../../lib/kit/chat/connection.ts";
import { settings } from "../../lib/kit/system/settings.ts";
import { createModel } from "../../lib/model.ts";

export type ChatModel = BaseChatModel & { model: string };

export async function createChatModel({ maxTokens = 512 } = {}): Promise<ChatModel> {
  const { chatUrl } = settings;
  if (!chatUrl || needsOllama()) return createModel({ numPredict: maxTokens });
  const server = await connectChatServer(chatUrl);
  const { serverModel } = await import("../../lib/kit/chat/server-model.ts");
  return serverModel(server, maxTokens);
}
