// A model's template turns messages into its prompt. The one that Ollama's library gives Qwen3 has
// three faults. Set-up looks for them in a rendered prompt, and derives a model without them.
import { originalName, repairedName } from "../../../lib/kit/services/ollama/models.ts";
import { createModel, deleteModel, renderPrompt, showModel } from "./api.ts";

const QUESTION = "And tomorrow?";

const TEST_CHAT = {
  think: false,
  tools: [
    {
      type: "function",
      function: {
        name: "weather",
        description: "Get a forecast.",
        parameters: { type: "object", properties: { city: { type: "string" } } },
      },
    },
  ],
  messages: [
    { role: "user", content: "Will it rain?" },
    {
      role: "assistant",
      content: "I will look.",
      tool_calls: [{ function: { name: "weather", arguments: { city: "Tromsø" } } }],
    },
    { role: "tool", content: "Rain." },
    { role: "user", content: QUESTION },
  ],
};

interface Fault {
  description: string;
  showsIn(prompt: string): boolean;
  repair(template: string): string;
}

const FAULTS: Fault[] = [
  {
    description: "prints tools as Go structs",
    showsIn: (prompt) => prompt.includes("{weather Get a forecast."),
    repair: (template) =>
      template.replace(/(?<=\{\{-?\s*)(\$\w+)?\.Function(?=\s*-?\}\})/g, "json $&"),
  },
  {
    description: 'adds " /no_think" to your text',
    showsIn: (prompt) => prompt.includes(`${QUESTION} /no_think`),
    // Only where an empty <think> block, written for the model, also turns thinking off.
    repair: (template) =>
      /<think>\s*<\/think>/.test(template)
        ? template.replace(/\{\{-? *" " *-?\}\}\/(no_)?think/g, "")
        : template,
  },
  {
    description: "drops a tool call that came with text",
    showsIn: (prompt) => !prompt.includes("Tromsø"),
    // Ollama reads the tag of a call from the text just after this `if`, so nothing goes there.
    repair: (template) =>
      template.replace(
        /(\{\{-? *\.Content *\}\}\s*\{\{-? *)else if \.ToolCalls/g,
        "$1end }}{{ if .ToolCalls",
      ),
  },
];

async function faultsAmong(faults: Fault[], baseUrl: string, model: string): Promise<Fault[]> {
  const prompt = faults.length ? await renderPrompt(baseUrl, { model, ...TEST_CHAT }) : undefined;
  return prompt ? faults.filter((fault) => fault.showsIn(prompt)) : [];
}

/** Rendering loads the model, so it is left out where the template holds nothing to repair. */
export async function repairableFaults(baseUrl: string, model: string): Promise<Fault[]> {
  const { template = "" } = await showModel(baseUrl, model);
  const suspected = FAULTS.filter(({ repair }) => repair(template) !== template);
  return faultsAmong(suspected, baseUrl, model);
}

export const describeFaults = (model: string, faults: Fault[]): string =>
  `The template of ${model} ${new Intl.ListFormat("en").format(faults.map((it) => it.description))}.`;

/** Returns the model to use. The original is left as it is, and the two share their weights. */
export async function repairModel(baseUrl: string, model: string): Promise<string> {
  const faults = model === originalName(model) ? await repairableFaults(baseUrl, model) : [];
  if (faults.length === 0) return model;
  const { template = "" } = await showModel(baseUrl, model);
  const derived = repairedName(model);
  await createModel(baseUrl, {
    model: derived,
    from: model,
    template: faults.reduce((text, { repair }) => repair(text), template),
  });
  const remaining = await faultsAmong(faults, baseUrl, derived).catch(() => faults);
  if (remaining.length < faults.length) {
    console.error(`${describeFaults(model, faults)} The course will use ${derived}.`);
    return derived;
  }
  await deleteModel(baseUrl, derived);
  console.error(`${describeFaults(model, faults)} It could not be repaired, and is used as it is.`);
  return model;
}
