import { command } from "../../lib/kit/command.ts";
import { WorkbookError } from "../../lib/kit/errors.ts";
import { checkSearch, type Match } from "../../lib/kit/search.ts";
import { settings } from "../../lib/kit/settings.ts";

interface Source {
  /** What it holds, for "No … match". */
  noun: string;
  find(query: string, limit: number): Promise<Match[]>;
}

// Imported on use, so that one kind of search never loads another's model.
const sources: Record<string, Source> = {
  courses: {
    noun: settings.coursesSubject,
    find: async (query, limit) => (await import("../../lib/courses.ts")).findCourses(query, limit),
  },
  images: {
    noun: "pictures",
    find: async (query, limit) => (await import("../../lib/images.ts")).findImages(query, limit),
  },
};

const help = `
Searches without a chat model, and lists the best matches first.

Usage: npm run search -- ${Object.keys(sources).join("|")} "QUERY" [--limit N] [--json]

  courses     the CSV file in COURSES_FILE, by code, keywords and meaning
  images      the pictures in IMAGES_DIR, by what they show
  --limit N   at most this many results, up to 100 (default 3)
  --json      print [{id, score, text}]; with npm, use npm run -s search

Example: npm run search -- courses "postgraduate machine learning"
`;

await command(
  help,
  { json: { type: "boolean" }, limit: { type: "string", default: "3" } },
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
    const limit = Number(values.limit);
    checkSearch(query, limit);
    const matches = (await sources[name].find(query, limit)).map(({ id, score, text }) => ({
      id,
      score,
      text,
    }));
    if (values.json) return console.log(JSON.stringify(matches, null, 2));
    if (matches.length === 0) console.log(`No ${sources[name].noun} match "${query}".`);
    for (const { id, score, text } of matches) {
      console.log(`${score.toFixed(2)}  ${text.startsWith(id) ? text : `${id}  ${text}`}`);
    }
  },
);
