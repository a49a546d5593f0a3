// The chat model on an OpenAI-compatible server, such as LM Studio, llama.cpp or a hosted API.
import { messageOf } from "../core/errors.ts";
import { reasonIn, type Model } from "./model.ts";

export interface ChatServer {
  url: string;
  apiKey?: string;
  /** Unset means the server's only one. */
  model?: string;
}

/** They ask for the same reply each time, at once. A server that refuses one is asked without it. */
const OPTIONAL = {
  temperature: 0,
  max_tokens: 256,
  reasoning_effort: "none",
  chat_template_kwargs: { enable_thinking: false },
};

export function serverModel({ url, apiKey, model }: ChatServer, seconds = 120): Model {
  const { origin, hostname } = new URL(url);
  if (!/^(127(\.\d+){3}|\[::1\])$/.test(hostname)) {
    console.error(`CHAT_URL is set: your messages and notes leave this machine for ${origin}.`);
  }
  const optional: Record<string, unknown> = { ...OPTIONAL };
  let needsObject = false;
  const withoutKey = (text: string): string => (apiKey ? text.replaceAll(apiKey, "[key]") : text);

  async function call(path: string, signal: AbortSignal, body?: object) {
    const response = await fetch(url + path, {
      method: body ? "POST" : "GET",
      headers: {
        "content-type": "application/json",
        ...(apiKey && { authorization: `Bearer ${apiKey}` }),
      },
      body: JSON.stringify(body),
      signal,
    });
    const text = await response.text();
    if (response.ok) return JSON.parse(text);
    throw new Error(`${response.status} ${reasonIn(withoutKey(text))}`, {
      cause: { refusal: text },
    });
  }

  async function onlyModel(signal: AbortSignal): Promise<string> {
    const { data } = (await call("/models", signal)) as { data: { id: string }[] };
    const names = data.map(({ id }) => id).filter((id) => !/embed/i.test(id));
    if (names.length === 1) return names[0];
    throw new Error(`it has ${names.length} chat models: ${names.slice(0, 8).join(", ")}`);
  }

  async function ask(messages: object[], format: object, signal: AbortSignal): Promise<string> {
    // OpenAI takes no choice of objects at the top of a schema, so there it goes one level down.
    const isWrapped = needsObject;
    const wrapper = { type: "object", properties: { reply: format }, required: ["reply"] };
    const json_schema = { name: "reply", schema: isWrapped ? wrapper : format };
    const response_format = { type: "json_schema", json_schema };
    model ??= await onlyModel(signal);
    try {
      const body = { ...optional, model, messages, response_format };
      const { choices } = await call("/chat/completions", signal, body);
      const text: string = choices[0].message.content ?? "";
      return isWrapped ? JSON.stringify(JSON.parse(text).reply) : text;
    } catch (error) {
      const refusal: string = Object((error as Error).cause).refusal ?? "";
      const refused = Object.keys(optional).find((field) => refusal.includes(field));
      if (refused) delete optional[refused];
      else if (!isWrapped && /schema/i.test(refusal)) needsObject = true;
      else throw error;
      return ask(messages, format, signal);
    }
  }

  return async (messages, format, signal) => {
    const deadline = AbortSignal.timeout(seconds * 1000);
    try {
      const turns = messages.map(({ role, content }) => ({ role, content }));
      return await ask(turns, format, AbortSignal.any(signal ? [deadline, signal] : [deadline]));
    } catch (error) {
      // eslint-disable-next-line preserve-caught-error -- The cause may hold the key.
      throw new Error(
        deadline.aborted
          ? `The model took over ${seconds} s. NOTES_MODEL_SECONDS allows more.`
          : `The server at ${origin} failed: ${reasonIn(withoutKey(messageOf(error)))}. Check that it runs, and CHAT_URL, CHAT_API_KEY and CHAT_MODEL.`,
      );
    }
  };
}
