// Reading a JSON Lines file of cases. A case that cannot be read is refused, never skipped.
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import { decodeText } from "../../lib/kit/system/decode.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";

export interface Case {
  id: string;
  kind: string;
  /** Questions that are asked first, in the same conversation. */
  before?: string[];
  question: string;
  /** Files that come with the question. */
  files?: string[];
  /** The tools that must run, in order, and no others. A retry of the same tool is no fault. */
  tools?: string[];
  /** The answer holds each of these. "a|b" means either. */
  answer?: string[];
  /** The whole answer, compared after case, punctuation and number format are set aside. */
  expected?: string;
  /** The one file that must be written, and what it holds. Without a name, any name will do. */
  file?: { name?: string; holds: string };
}

/** An agent is tuned on "development". "test" was written apart from it, and only measures. */
export const SPLITS = ["development", "test"] as const;
export type Split = (typeof SPLITS)[number];

export const MAX_CASES = 10_000;
const MAX_BYTES = 50e6;

const isExact = (value: unknown): boolean =>
  typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER;

const filled = z
  .union([z.string(), z.number(), z.boolean()])
  .refine(isExact, "a number this long loses digits, so put it in quotes")
  .transform((value) => String(value).trim())
  .refine(Boolean, "it is empty");
const wanted = filled.refine((value) => !/(^|\|)\s*(\||$)/.test(value), "a choice is empty");
const list = (item: typeof filled) =>
  z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item)).optional();

const Written = z.strictObject({
  id: filled.optional(),
  kind: filled.default("other"),
  before: list(filled),
  question: filled,
  files: list(filled),
  tools: list(filled),
  answer: list(wanted),
  expected: filled.optional(),
  file: z.strictObject({ name: filled.optional(), holds: wanted }).optional(),
  note: z.unknown().optional(),
});

/** A spreadsheet exports a blank cell as "". In a field that checks something, that is refused. */
const MAY_BE_BLANK = ["id", "kind", "before", "files"];

/** Comments, the code fence of a pasted reply, and the brackets of a list with a case to a line. */
const NOT_A_CASE = /^\s*($|#|\/\/|```|[[\]]\s*$)/;

const FIELDS = `A case may have: ${Object.keys(Written.shape).join(", ")}.`;

export const courseCasesFile = (split: Split): string =>
  join(import.meta.dirname, "cases", `${split}.jsonl`);

export const courseCases = (split: Split): Case[] => readCases(courseCasesFile(split));

export function readCases(path: string): Case[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) {
    throw new WorkbookError(`There is no file at ${path}.`, "Give --cases a JSON Lines file.");
  }
  if (stats.size > MAX_BYTES) {
    throw new WorkbookError(`${basename(path)} is over ${MAX_BYTES / 1e6} MB.`, "Split it.");
  }
  return parseCases(decodeText(readFileSync(path), basename(path)), path);
}

/** `path` names the text in messages, and a case's files are looked for beside it. */
export function parseCases(source: string, path: string): Case[] {
  const name = basename(path);
  const entries = entriesIn(source, name);
  if (entries.length === 0) throw new WorkbookError(`${name} holds no case.`, FIELDS);
  if (entries.length > MAX_CASES) {
    throw new WorkbookError(`${name} has over ${MAX_CASES} cases.`, "Split it.");
  }
  const ids = new Set<string>();
  return entries.map(({ place, value }, index) => {
    const one = toCase(value, `${index + 1}`, `${name}, ${place}`, dirname(path));
    if (ids.has(one.id)) {
      throw new WorkbookError(`${name}, ${place}: the id "${one.id}" is taken.`, "Change one.");
    }
    ids.add(one.id);
    return one;
  });
}

/** The first few cases of each kind, in their order. */
export function firstOfEachKind(cases: Case[], count: number): Case[] {
  const seen = new Map<string, number>();
  return cases.filter(({ kind }) => seen.set(kind, (seen.get(kind) ?? 0) + 1).get(kind)! <= count);
}

function entriesIn(source: string, name: string): { place: string; value: unknown }[] {
  // An editor's "format document" turns one case, or a list of them, into many lines.
  const whole = parseJson(source.replace(/^```.*/gm, ""));
  if (whole !== undefined) {
    return [whole].flat().map((value, index) => ({ place: `case ${index + 1}`, value }));
  }
  return source.split("\n").flatMap((line, index) => {
    if (NOT_A_CASE.test(line)) return [];
    const value = parseJson(line.trimEnd().replace(/,$/, ""));
    if (value !== undefined) return [{ place: `line ${index + 1}`, value }];
    throw new WorkbookError(
      `${name}, line ${index + 1} is not JSON.`,
      "Write each case on one line, with straight double quotes and no comma before a closing " +
        'bracket: {"question": "…", "answer": "…"}',
    );
  });
}

function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

function toCase(value: unknown, fallbackId: string, place: string, folder: string): Case {
  const parsed = Written.safeParse(fromGaia(withPlainKeys(value, place)));
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    const field = issue.path.join(".");
    const problem =
      issue.code === "unrecognized_keys"
        ? `there is no field "${issue.keys[0]}"`
        : `"${field}" is missing or wrong${issue.code === "custom" ? `: ${issue.message}` : ""}`;
    throw new WorkbookError(`${place}: ${problem}.`, FIELDS);
  }
  const { id = fallbackId, files, ...rest } = parsed.data;
  delete rest.note;
  if (rest.tools) rest.tools = rest.tools.flatMap((names) => names.split(/\s*[,;]\s*/));
  if (!rest.tools && !rest.answer?.length && rest.expected === undefined && !rest.file) {
    throw new WorkbookError(
      `${place}: the case checks nothing, so it could never fail.`,
      "Add answer, expected, tools or file.",
    );
  }
  const paths = files?.map((file) => resolve(folder, file.replaceAll("\\", "/")));
  const missing = paths?.find((file) => !existsSync(file));
  if (missing) {
    throw new WorkbookError(
      `${place}: ${missing} is missing.`,
      "Paths start at the cases' folder.",
    );
  }
  return { id, ...rest, ...(paths && { files: paths }) };
}

function withPlainKeys(value: unknown, place: string): Record<string, unknown> {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new WorkbookError(`${place} is not a JSON object.`, FIELDS);
  }
  const entries = Object.entries(value)
    .map(([key, inner]) => [key.trim().toLowerCase().replace("final_", "final "), inner] as const)
    .filter(([key, inner]) => inner !== null && !(inner === "" && MAY_BE_BLANK.includes(key)));
  return Object.fromEntries(entries);
}

/** GAIA's metadata.jsonl has its own names for the same things, and "?" for a withheld answer. */
function fromGaia(entry: Record<string, unknown>): Record<string, unknown> {
  if (!("final answer" in entry)) return entry;
  return {
    id: entry.task_id,
    kind: entry.level === undefined ? undefined : `level ${entry.level}`,
    question: entry.question,
    files: entry.file_name || undefined,
    expected: entry["final answer"] === "?" ? undefined : entry["final answer"],
  };
}
