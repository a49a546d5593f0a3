// What the framework and the guards cost, with the model's own time taken away.
import { calc } from "../../lib/calc.ts";
import { readReply, type Message, type Tool } from "../../lib/chat.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { evaluate } from "../../lib/kit/arithmetic/evaluate.ts";
import { withSettings } from "../../lib/kit/system/settings.ts";
import { runAgent } from "../../lib/loop.ts";
import { startConversation } from "../../projects/agent/conversation.ts";
import { createCourseAgent } from "../../projects/agent/course-agent.ts";
import { fromGraph } from "../../projects/eval/contestant.ts";
import { createPlainAgent } from "../../projects/eval/plain.ts";
import { instantOllama, QUESTION, STUB_MODEL } from "./instant-ollama.ts";
import { median, percentile, seconds, verdict, type Figures } from "./measure.ts";

const TURNS = 10;
const WARM_UPS = 2;

/** Starts a conversation, and gives the function that takes one turn of it. */
type Start = () => () => Promise<string>;

/** Lesson 09's loop on a bare fetch, with no settings to read and no model to look up. */
function byHand(url: string): Start {
  const expression = { type: "string", description: "A sum" } as const;
  const tool: Tool = {
    name: calc.name,
    description: calc.description,
    parameters: { type: "object", properties: { expression }, required: ["expression"] },
    run: async (args) => `${await evaluate(String(args.expression))}`,
  };
  async function ask(messages: Message[], tools?: Tool[]): Promise<Message> {
    const body = JSON.stringify({ model: STUB_MODEL, messages, tools });
    return readReply(await fetch(`${url}/api/chat`, { method: "POST", body }));
  }
  return () => {
    let messages: Message[] = [];
    return async () => {
      const asked: Message[] = [...messages, { role: "user", content: QUESTION }];
      ({ messages } = await runAgent(asked, [tool], { ask }));
      return messages.at(-1)!.content;
    };
  };
}

async function contestants(url: string): Promise<Record<string, Start>> {
  const plain = fromGraph(await createPlainAgent());
  const { agent } = await createCourseAgent();
  return {
    "fetch loop": byHand(url),
    plain() {
      const ask = plain();
      const { signal } = new AbortController();
      return async () => (await ask({ question: QUESTION, files: [], signal })).answer;
    },
    finished() {
      const ask = startConversation(agent);
      return async () => (await ask(QUESTION, { onText: () => {} })).answer;
    },
  };
}

async function timeConversation(name: string, start: Start): Promise<number[]> {
  const takeTurn = start();
  const times = [] as number[];
  for (let turn = 0; turn < TURNS; turn++) {
    let answer = "";
    times.push(1000 * (await seconds(async () => (answer = await takeTurn()))));
    if (answer.includes("408")) continue;
    throw new WorkbookError(`On the stub, ${name} answered "${answer}".`, "Fix it, or the stub.");
  }
  return times;
}

export async function turns(conversations = 20): Promise<Figures> {
  const stub = await instantOllama();
  const stubbed = { OLLAMA_HOST: stub.url, CHAT_MODEL: STUB_MODEL, WORKBOOK_REPLIES: "live" };
  try {
    const starts = Object.entries(await withSettings(stubbed, () => contestants(stub.url)));
    const runs = starts.map(([name, start]) => ({ name, start, times: [] as number[], calls: 0 }));
    // They take turns, so that a busy moment falls on all of them.
    for (let round = -WARM_UPS; round < conversations; round++) {
      for (const run of runs) {
        const before = stub.calls();
        const times = await timeConversation(run.name, run.start);
        if (round >= 0) run.times.push(...times);
        run.calls = (stub.calls() - before) / TURNS;
      }
    }
    const [bare, ...ours] = runs.map(({ times }) => median(times));
    const extra = Math.max(...ours) - bare;
    const each = runs.flatMap(({ name, times, calls }) => [
      [`${name}, ms`, median(times)],
      [`${name}, 95th percentile`, percentile(times, 0.95)],
      [`${name}, model calls`, calls],
    ]);
    return {
      turns: TURNS * conversations,
      ...Object.fromEntries(each),
      "most ms more": extra,
      target: verdict("under 20 ms more", extra < 20),
    };
  } finally {
    stub.close();
  }
}
