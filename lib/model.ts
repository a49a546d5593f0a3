import { ChatOllama, type ChatOllamaInput } from "@langchain/ollama";
import { connectOllama } from "./kit/chat/connection.ts";

/** The local chat model, with the settings that an agent needs. */
export async function createModel(options: ChatOllamaInput = {}): Promise<ChatOllama> {
  return new ChatOllama({
    ...(await connectOllama()),
    temperature: 0, // the same reply to the same question
    think: false, // answer at once
    numCtx: 4096, // how many tokens the model can hold
    numPredict: 512, // how many it may write
    ...options,
  });
}
