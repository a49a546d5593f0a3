// The agent that `npm run ask` runs: the local model and the course's four tools.
import { calc } from "../../lib/calc.ts";
import { searchCourses } from "../../lib/courses.ts";
import { writeText } from "../../lib/files.ts";
import { searchImages } from "../../lib/images.ts";
import { settings } from "../../lib/kit/system/settings.ts";
import { createModel } from "../../lib/model.ts";
import { createAgent, type Agent } from "./agent.ts";
import { workedExamples } from "./examples.ts";

export const courseTools = [calc, searchCourses, searchImages, writeText];

export async function createCourseAgent(): Promise<{ agent: Agent; model: string }> {
  const { toolCalls, persona, coursesSubject } = settings;
  const model = await createModel();
  const tools = courseTools;
  const examples = workedExamples(coursesSubject);
  return { agent: createAgent({ model, tools, examples, persona, toolCalls }), model: model.model };
}
