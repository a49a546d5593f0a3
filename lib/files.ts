import { tool } from "@langchain/core/tools";
import { z } from "zod";
import { saveFile } from "./kit/system/save-file.ts";

/** Saves text under workspace/files. It never replaces a file, and says which name it used. */
export const writeText = tool(
  async ({ filename, text }) => {
    const { name, renamed } = await saveFile(filename, text);
    return renamed ? `Saved as ${name}, because ${filename} exists.` : `Saved ${name}.`;
  },
  {
    name: "write_text",
    description: "Save text to a file. Use it only when the user asks you to save.",
    schema: z.object({
      filename: z.string().describe("The file's name, with its ending"),
      text: z.string().describe("Everything that the file should hold"),
    }),
  },
);
