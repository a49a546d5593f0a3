import { command } from "../../lib/kit/system/command.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { checkSearch, type Match } from "../../lib/kit/vectors/search.ts";
import { settings } from "../../lib/kit/system/settings.ts";

interface Source {
  /** What it holds, for "No … match". */
  noun: string;
  limit: number;
  find(query: string, limit: number): Promise<(Match & { page?: number })[]>;
}

// Imported on use, so that one kind of search never loads another's model.
const sources: Record<string, Source> = {
  courses: {
    noun: settings.coursesSubject,
    limit: 3,
    find: async (query, limit) => (await import("../../lib/courses.ts")).findCourses(query, limit),
  },
  images: {
    noun: "pictures",
    limit: 3,
    find: async (query, limit) => (await import("../../lib/images.ts")).findImages(query, limit),
  },
  docs: {
    noun: "passages",
    limit: 5,
    async find(query, limit) {
      const { findPassages, listDocuments } = await import("../../lib/documents.ts");
      const passages = await findPassages(query, limit);
      if (passages.length === 0 && (await listDocuments()).length === 0) {
        console.error("There are no documents yet. Add some: npm run assistant -- --ingest PATH");
      }
      return passages;
    },
  },
};

const help = `
Searches without a chat model, and lists the best matches first.

Usage: npm run search -- ${Object.keys(sources).join("|")} "QUERY" [--limit N] [--json]

  courses     the CSV file in COURSES_FILE, by code, keywords and meaning
  images      the pictures in IMAGES_DIR, by what they show
  docs        the documents added with npm run assistant -- --ingest PATH, by keywords and meaning
  --limit N   at most this many results, up to 100 (default 3, and 5 for docs)
  --json      print [{id, score, text}], and page where there is one; with npm, use npm run -s search

Example: npm run search -- courses "postgraduate machine learning"
`;

await command(
  help,
  { json: { type: "boolean" }, limit: { type: "string" } },
  async ({ values, positionals: [name = "", ...rest] }) => {
    const query = rest.join(" ").trim();
    if (!Object.hasOwn(sources, name)) {
      throw new WorkbookError(
        `Say first what to search: ${Object.keys(sources).join(" or ")}.`,
        'For example: npm run search -- courses "robotics"',
      );
    }
    if (!query) {
      throw new WorkbookError("The query is missing.", `Try: npm run search -- ${name} "the sea"`);
    }
    const limit = Number(values.limit ?? sources[name].limit);
    checkSearch(query, limit);
    const matches = (await sources[name].find(query, limit)).map(({ id, score, text, page }) => {
      return { id, score, text, page };
    });
    if (values.json) return console.log(JSON.stringify(matches, null, 2));
    if (matches.length === 0) console.log(`No ${sources[name].noun} match "${query}".`);
    for (const { id, score, text, page } of matches) {
      if (name === "docs") {
        const place = page ? `${id} p.${page}` : id;
        console.log(`${score.toFixed(2)}  ${place}\n${text.replace(/^(?=.)/gm, "      ")}\n`);
      } else console.log(`${score.toFixed(2)}  ${text.startsWith(id) ? text : `${id}  ${text}`}`);
    }
  },
);
