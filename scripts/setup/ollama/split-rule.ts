// Ollama's importer does not recognise how SmolLM2 splits text before tokenising it, and falls back
// on a rule that cuts a space off the punctuation after it. The model then reads tokens that it
// never met in training, and writes "4817  *  293". Ollama knows Qwen2's rule by its exact text,
// and that rule splits spaces and digits as SmolLM2's does.
import { readFileSync } from "node:fs";
import { writeFile } from "atomically";

const QWEN2_RULE = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

export async function declareSplitRule(tokenizerFile: string): Promise<void> {
  const tokenizer = JSON.parse(readFileSync(tokenizerFile, "utf8"));
  const split = { type: "Split", pattern: { Regex: QWEN2_RULE }, behavior: "Isolated" };
  const pre_tokenizer = { type: "Sequence", pretokenizers: [split] };
  await writeFile(tokenizerFile, JSON.stringify({ ...tokenizer, pre_tokenizer }));
}
