import { ChatOllama, type ChatOllamaInput } from "@langchain/ollama";
import { connectOllama } from "./kit/ollama.ts";

/** The local chat model, with the settings that an agent needs. */
export async function createModel(options: ChatOllamaInput = {}): Promise<ChatOllama> {
  return new ChatOllama({
    ...(await connectOllama()),
    temperature: 0,
    think: false,
    numCtx: 4096,
    numPredict: 512,
    ...options,
  });
}
