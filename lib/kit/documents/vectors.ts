import { embedDocument } from "../vectors/embedder.ts";
import { settings } from "../system/settings.ts";

/** About 15 MB with the default model. */
const MAX_REMEMBERED = 5000;

const remembered = new Map<string, number[]>();

/** A stored text's vector, made once while the process runs. The longest unused are forgotten. */
export async function vectorOf(text: string): Promise<number[]> {
  const key = `${settings.embedModel}\n${text}`;
  const vector = remembered.get(key) ?? (await embedDocument(text));
  remembered.delete(key);
  remembered.set(key, vector);
  if (remembered.size > MAX_REMEMBERED) remembered.delete(remembered.keys().next().value!);
  return vector;
}
