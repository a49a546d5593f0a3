// One question, put to the finished agent. This is the heavy part: LangGraph and the model's client.
import { ChatOllama } from "@langchain/ollama";
import { traceRun, type Trace } from "../../lib/kit/figures/trace.ts";
import { createLocalAgent } from "../../projects/agent/agent.ts";
import type { TurnData } from "./data.ts";
import { pageTools } from "./tools.ts";

export interface Request {
  baseUrl: string;
  model: string;
  question: string;
  signal: AbortSignal;
}

export function runAgent(
  { baseUrl, model: name, question, signal }: Request,
  { courses, subject }: TurnData,
  onStep: (soFar: Trace) => void,
): Promise<Trace> {
  const model = new ChatOllama({
    baseUrl,
    model: name,
    temperature: 0,
    think: false,
    numCtx: 4096,
    numPredict: 512,
    // ChatOllama notices a signal only at the next token. Ending the request stops Ollama too.
    fetch: (url, init) =>
      fetch(url, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ truncate: false, ...JSON.parse(String(init?.body)) }),
        signal,
      }),
  });
  const tools = [...pageTools(courses, subject)];
  const agent = createLocalAgent({ model, tools });
  return traceRun(agent, { messages: [{ role: "user", content: question }] }, { signal }, onStep);
}
