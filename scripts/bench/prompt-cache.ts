// How much of its prompt the model reads on the tenth turn. Ollama counts cached tokens as if it
// had read them, so the share comes from the time that it spent reading.
import { connectOllama } from "../../lib/kit/chat/connection.ts";
import { createModel } from "../../lib/model.ts";
import { tracer, type Span } from "../../lib/trace.ts";
import { createLocalAgent } from "../../projects/agent/agent.ts";
import { startConversation } from "../../projects/agent/conversation.ts";
import { courseTools } from "../../projects/agent/course-agent.ts";
import { withSampleData } from "../../projects/eval/run.ts";
import { sum, verdict, type Figures } from "./measure.ts";

const CONVERSATION = [
  "Hello! I am planning next term.",
  "Which courses teach statistics?",
  "Is there one about databases?",
  "A course costs 435. What do three cost?",
  "Take 12% off that.",
  "Save the total in fees.txt.",
  "What is a prerequisite?",
  "Find a graduate course on machine learning.",
  "Thanks, that helps.",
  "Which course covers web development?",
];

/** Sends a request again with another first word, after which no cache can help. */
async function readFromNothing(request: string): Promise<{ tokens: number; seconds: number }> {
  const { baseUrl, fetch } = await connectOllama();
  const sent = JSON.parse(request);
  sent.messages[0].content = `${Date.now() % 1000}. ${sent.messages[0].content}`;
  const options = { ...sent.options, num_predict: 1 };
  const body = JSON.stringify({ ...sent, options, stream: false });
  const response = await fetch(`${baseUrl}/api/chat`, { method: "POST", body });
  const reply = (await response.json()) as Record<string, number>;
  return { tokens: reply.prompt_eval_count, seconds: reply.prompt_eval_duration / 1e9 };
}

export function cache(): Promise<Figures> {
  return withSampleData(async () => {
    const spans = [] as Span[];
    const { fetch } = await connectOllama();
    let lastRequest = "";
    const model = await createModel({
      callbacks: [tracer(spans)],
      fetch: (url, init) => ((lastRequest = String(init?.body)), fetch(url, init)),
    });
    const ask = startConversation(createLocalAgent({ model, tools: courseTools }));
    let earlier = 0;
    for (const question of CONVERSATION) {
      earlier = spans.length;
      await ask(question);
    }
    const tenth = spans.slice(earlier);
    const reading = sum(tenth.map(({ readSeconds }) => readSeconds));
    const whole = await readFromNothing(lastRequest);
    return {
      "model calls on turn 10": tenth.length,
      "tokens in the whole prompt": whole.tokens,
      "tokens new since turn 9": tenth.at(-1)!.tokensIn - spans[earlier - 1].tokensIn,
      "seconds reading on turn 10": reading,
      "seconds reading it whole": whole.seconds,
      "percent of the whole": (100 * reading) / whole.seconds,
      target: verdict("under 20%", reading < 0.2 * whole.seconds),
    };
  });
}
