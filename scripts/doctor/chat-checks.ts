// The checks of the chat model: in Ollama, or on the server that CHAT_URL names.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { connectChatServer } from "../../lib/kit/chat/chat-server.ts";
import { schemaOptions, wasCutOff } from "../../lib/kit/chat/reply.ts";
import { findChatModel, LARGER_MODEL } from "../../lib/kit/services/ollama/models.ts";
import { ensureOllama, namedOllama, ollamaVersion } from "../../lib/kit/services/ollama/server.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { settings } from "../../lib/kit/system/settings.ts";
import { showModel } from "../setup/ollama/api.ts";
import { describeFaults, repairableFaults } from "../setup/ollama/template.ts";
import { need } from "./need.ts";

export async function checkOllama(): Promise<string> {
  if (settings.chatUrl) return "not needed with CHAT_URL, but lessons replay recordings without it";
  const url = await ensureOllama();
  const version = await ollamaVersion(url);
  need(
    version,
    `The server at ${url} does not answer as Ollama does.`,
    "Correct or remove OLLAMA_HOST.",
  );
  const [major, minor] = version.split(".").map(Number);
  // Older ones cut a long conversation without a word, whatever the request says. 0.0.0 is a build from source.
  need(
    major > 0 || minor >= 13 || version === "0.0.0",
    `Ollama ${version} is too old.`,
    "Update it from https://ollama.com/download.",
  );
  return `${version} at ${url}`;
}

export async function checkChatModel(): Promise<string> {
  if (settings.chatUrl) return checkChatServer(settings.chatUrl);
  const url = await ensureOllama().catch((error: unknown) => {
    throw error instanceof WorkbookError
      ? new WorkbookError("Without Ollama, lessons replay recorded replies.", error.fix)
      : error;
  });
  const model = await findChatModel(url);
  const { capabilities = ["tools"] } = await showModel(url, model);
  need(
    capabilities.includes("tools"),
    `${model} cannot call tools.`,
    `Remove CHAT_MODEL, or set it to ${LARGER_MODEL}. Then run \`npm run setup\`.`,
  );
  const faults = namedOllama() ? [] : await repairableFaults(url, model);
  need(faults.length === 0, describeFaults(model, faults), "`npm run setup` repairs it.");
  return model;
}

/** Some servers accept a schema and ignore it. Only the schema holds the word that must come back. */
async function checkChatServer(chatUrl: string): Promise<string> {
  const server = await connectChatServer(chatUrl);
  const { serverModel } = await import("../../lib/kit/chat/server-model.ts");
  const schema = {
    type: "object",
    properties: { word: { type: "string", enum: ["quince"] } },
    required: ["word"],
    additionalProperties: false,
  };
  const reply = await serverModel(server, 256).invoke("Name a colour.", schemaOptions(schema));
  need(
    reply.text.trim() || !wasCutOff(reply),
    `${server.model} used all its tokens on thinking, and gave no answer.`,
    "Turn thinking off on the server, or set CHAT_MODEL to a model that answers at once.",
  );
  need(
    reply.text.includes("quince"),
    `The server at ${server.baseUrl} ignored a JSON schema.`,
    "Update it, or turn on its structured output. The finished programs depend on that.",
  );
  const found = `${server.model} at ${server.baseUrl}, which follows a JSON schema`;
  if (!(await dropsTools(serverModel(server, 1)))) return found;
  need(
    settings.toolCalls !== "native",
    `The server refuses tools for ${server.model}, or leaves them out of its prompt.`,
    "Remove TOOL_CALLS=native, or use a model that can call tools.",
  );
  return `${found}, but is not shown native tools`;
}

/** llama.cpp accepts tools for any model. If the prompt does not grow, the model never saw them. */
async function dropsTools(model: BaseChatModel): Promise<boolean> {
  const parameters = { type: "object", properties: {} };
  const tool = {
    type: "function",
    function: { name: "time", description: "The time.", parameters },
  };
  const without = (await model.invoke("Hello")).usage_metadata?.input_tokens;
  const reply = await model.bindTools!([tool])
    .invoke("Hello")
    .catch(() => undefined);
  return !reply || (without !== undefined && reply.usage_metadata?.input_tokens === without);
}
