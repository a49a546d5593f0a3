// The agent that `npm run ask` runs: the chat model and the course's four tools.
import { calc } from "../../lib/calc.ts";
import { searchCourses } from "../../lib/courses.ts";
import { writeText } from "../../lib/files.ts";
import { searchImages } from "../../lib/images.ts";
import { settings } from "../../lib/kit/system/settings.ts";
import { createLocalAgent, type Agent } from "./agent.ts";
import { warmUp } from "./ask-model.ts";
import { createChatModel } from "./chat-model.ts";

export const courseTools = [calc, searchCourses, searchImages, writeText];

export interface CourseAgent {
  agent: Agent;
  model: string;
  /** Loads the model and has it read the prompt, so that the first answer comes sooner. */
  warmUp: (signal?: AbortSignal) => Promise<void>;
}

export async function createCourseAgent(): Promise<CourseAgent> {
  const { toolCalls, persona } = settings;
  const model = await createChatModel();
  const options = { model, tools: courseTools, persona, toolCalls };
  return {
    agent: createLocalAgent(options),
    model: model.model,
    warmUp: (signal) => warmUp(options, signal),
  };
}
