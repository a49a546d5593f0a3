// Remembers the files that could not be read, so that they are not tried again until they change.
import { readFile, rename } from "node:fs/promises";
import { writeFile } from "atomically";
import { z } from "zod";
import { codeOf } from "../system/errors.ts";

const VERSION = 1;

const Skipped = z.object({
  id: z.string(),
  reason: z.string(),
  fix: z.string(),
  /** The file's stamp when it failed. Without one, it is tried again next time. */
  stamp: z.string().optional(),
});
export type Skipped = z.infer<typeof Skipped>;

const Stored = z.object({ version: z.literal(VERSION), skipped: z.array(Skipped) });

export async function readSkipped(file: string): Promise<Skipped[]> {
  try {
    return Stored.parse(JSON.parse(await readFile(file, "utf8"))).skipped;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    const kept = `${file}.damaged-${Date.now()}`;
    await rename(file, kept).catch(() => {}); // Another process may just have moved it.
    console.error(`The list of skipped pictures is damaged. It is kept as ${kept}, and remade.`);
    return [];
  }
}

export const writeSkipped = (file: string, skipped: Skipped[]): Promise<void> =>
  writeFile(file, `${JSON.stringify({ version: VERSION, skipped }, null, 1)}\n`);
