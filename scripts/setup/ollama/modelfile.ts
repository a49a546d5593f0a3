import { WorkbookError } from "../../../lib/kit/system/errors.ts";

/** What Ollama's /api/create needs besides the weights. */
export interface Recipe {
  template?: string;
  system?: string;
  license?: string[];
  renderer?: string;
  parser?: string;
  parameters?: Record<string, unknown>;
}

const INSTRUCTION = /\s*(?:#.*|(\w+)[ \t]+(?:"""([^]*?)"""|(.*)))\s*/gy;

/** Reads a Modelfile, as the `ollama` command would. That command may not be on this machine. */
export function parseModelfile(text: string): Recipe {
  const recipe: Recipe = {};
  let end = 0;
  for (const match of text.matchAll(INSTRUCTION)) {
    end = match.index + match[0].length;
    const [, word = "FROM", block, line = ""] = match;
    const instruction = word.toLowerCase();
    if (instruction === "template" || instruction === "system")
      recipe[instruction] = block ?? unquote(line);
    else if (instruction === "parameter") addParameter((recipe.parameters ??= {}), line);
    else if (instruction !== "from") throw unknown(word);
  }
  if (text.slice(end).trim()) throw unknown(text.slice(end).trim().split("\n")[0]);
  return recipe;
}

const unquote = (text: string): string => text.trim().replace(/^"(.*)"$/, "$1");

function addParameter(parameters: Record<string, unknown>, line: string): void {
  const [name] = line.split(/\s/);
  const value = unquote(line.slice(name.length));
  if (name === "stop") parameters.stop = [...((parameters.stop as string[]) ?? []), value];
  else parameters[name] = /^(true|false)$/.test(value) ? value === "true" : Number(value);
}

const unknown = (word: string): WorkbookError =>
  new WorkbookError(
    `Set-up cannot read "${word}" in the Modelfile.`,
    "Keep to FROM, TEMPLATE, SYSTEM and PARAMETER.",
  );
