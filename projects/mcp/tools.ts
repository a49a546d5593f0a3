// Which of the course's tools the server offers.
import type { StructuredToolInterface } from "@langchain/core/tools";
import { WorkbookError } from "../../lib/kit/system/errors.ts";

/** Each is loaded only if it is chosen, since a client waits for the server to start. */
const LOADERS: Record<string, () => Promise<StructuredToolInterface>> = {
  calc: async () => (await import("../../lib/calc.ts")).calc,
  search_courses: async () => (await import("../../lib/courses.ts")).searchCourses,
  search_images: async () => (await import("../../lib/images.ts")).searchImages,
  write_text: async () => (await import("../../lib/files.ts")).writeText,
  search_documents: async () => (await import("../../lib/documents.ts")).searchDocuments,
};

/** The learner's documents are left out: a client may send what it reads to a hosted model. */
const USUAL = "calc,search_courses,search_images,write_text";

export function toolNames(list: string = USUAL): string[] {
  const names = [...new Set(list.toLowerCase().match(/[^\s,]+/g))];
  const unknown = names.find((name) => !Object.hasOwn(LOADERS, name));
  if (names.length > 0 && unknown === undefined) return names;
  throw new WorkbookError(
    unknown ? `There is no tool called ${unknown}.` : "--tools names no tool.",
    `Choose from ${Object.keys(LOADERS).join(", ")}.`,
  );
}

export const loadTools = (names: string[]): Promise<StructuredToolInterface[]> =>
  Promise.all(names.map((name) => LOADERS[name]()));
