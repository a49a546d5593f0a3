import { tool } from "@langchain/core/tools";
import { z } from "zod";
import type { ToolTraits } from "./kit/chat/tool-traits.ts";
import { saveFile } from "./kit/system/save-file.ts";
import { allowedFileNames } from "./kit/system/save-permission.ts";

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

// Lesson 07: the tool describes itself to the agent.
writeText.metadata = {
  writes: true,
  allowedValues: (request) => ({ filename: allowedFileNames(request) }),
  examples: [
    {
      question: "ideas.md should say: find a class on maps",
      with: { filename: "ideas.md", text: "find a class on maps" },
    },
    {
      question: "Note down that my bus is at ten",
      with: { filename: "note.txt", text: "My bus is at ten" },
    },
  ],
} satisfies ToolTraits;
