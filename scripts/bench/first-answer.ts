// The wait for an answer: with no model in memory, after the warm-up of a chat, and later on.
import { connectOllama } from "../../lib/kit/chat/connection.ts";
import { startConversation } from "../../projects/agent/conversation.ts";
import { createCourseAgent } from "../../projects/agent/course-agent.ts";
import { seconds, type Figures } from "./measure.ts";

async function unloadModel(): Promise<void> {
  const { baseUrl, model } = await connectOllama();
  const body = JSON.stringify({ model, keep_alive: 0 });
  await (await fetch(`${baseUrl}/api/generate`, { method: "POST", body })).text();
}

export async function firstAnswer(): Promise<Figures> {
  const { agent, warmUp } = await createCourseAgent();
  const answer = (question: string) => seconds(() => startConversation(agent)(question));

  await unloadModel();
  const cold = await answer("What is 17 * 23?");
  await unloadModel();
  const reading = await seconds(() => warmUp());
  return {
    "seconds, cold": cold,
    "seconds of warm-up": reading,
    "seconds, after the warm-up": await answer("What is 17 * 23?"),
    "seconds, next question": await answer("What is 19 * 27?"),
  };
}
