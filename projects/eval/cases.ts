// Reading a JSON Lines file of cases. A case that cannot be read is refused, never skipped.
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import type { ToolDefinition, WantedCall } from "./calls.ts";
import { answersBeside, fromBfcl, isBfcl } from "./formats/bfcl.ts";
import { fromGaia, isGaia } from "./formats/gaia.ts";
import { fromSquad, isSquad } from "./formats/squad.ts";
import { fromSvamp, isSvamp } from "./formats/svamp.ts";
import { fromWikiTables, isWikiTables } from "./formats/wikitables.ts";
import { entriesIn, readText } from "./json-lines.ts";

export interface Case {
  id: string;
  kind: string;
  /** Questions that are asked first, in the same conversation. */
  before?: string[];
  question: string;
  /** Files that come with the question. */
  files?: string[];
  /** More files, given as text. Only SQuAD's format has them. */
  documents?: { name: string; text: string }[];
  /** The tools that must run, in order, and no others. A retry of the same tool is no fault. */
  tools?: string[];
  /** With "any", the tools may run in any order. */
  order?: "any";
  /** The answer holds each of these. "a|b" means either. */
  answer?: string[];
  /** The answer holds none of these. */
  never?: string[];
  /** The number that the answer arrives at. */
  number?: number;
  /** The whole answer, compared after case, punctuation and number format are set aside. */
  expected?: string;
  /** The one file that must be written, and what it holds. Without a name, any name will do. */
  file?: { name?: string; holds: string };
  /** Tools that the agent gets in place of its own. Only BFCL's format has them. */
  offered?: ToolDefinition[];
  /** The calls that it must make to those, in any order. Its words are then not judged. */
  calls?: WantedCall[] | "any";
}

/** An agent is tuned on "development". "test" was written apart from it, and only measures. */
export const SPLITS = ["development", "test"] as const;
export type Split = (typeof SPLITS)[number];

/** The course's short, tidy questions. Its other kinds are "everyday": worded as people type. */
export const BASIC_KINDS = [
  "arithmetic",
  "courses",
  "pictures",
  "saving",
  "no tool",
  "two steps",
  "follow-up",
];

export const MAX_CASES = 10_000;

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
  order: z.literal("any").optional(),
  answer: list(wanted),
  never: list(wanted),
  number: filled.transform(Number).pipe(z.number()).optional(),
  expected: filled.optional(),
  file: z.strictObject({ name: filled.optional(), holds: wanted }).optional(),
  note: z.unknown().optional(),
});

/** A spreadsheet exports a blank cell as "". In a field that checks something, that is refused. */
const MAY_BE_BLANK = ["id", "kind", "before", "files"];

const FIELDS = `A case may have: ${Object.keys(Written.shape).join(", ")}.`;

export const courseCasesFile = (split: Split): string =>
  join(import.meta.dirname, "cases", `${split}.jsonl`);

/** Lessons pick from the basic cases by position, and their recordings hold those questions. */
export const courseCases = (split: Split, group: "basic" | "everyday" = "basic"): Case[] =>
  readCases(courseCasesFile(split)).filter(
    ({ kind }) => BASIC_KINDS.includes(kind) === (group === "basic"),
  );

export const readCases = (path: string): Case[] =>
  parseCases(readText(path, "Give --cases a JSON Lines file."), path);

/** `path` names the text in messages, and a case's files are looked for beside it. */
export function parseCases(source: string, path: string): Case[] {
  const name = basename(path);
  const entries = entriesIn(source, name);
  if (entries.length === 0) throw new WorkbookError(`${name} holds no case.`, FIELDS);
  if (entries.length > MAX_CASES) {
    throw new WorkbookError(`${name} has over ${MAX_CASES} cases.`, "Split it.");
  }
  if (isSquad(entries[0].value))
    return fromSquad(
      entries.map(({ value }) => value),
      name,
    );
  const ids = new Set<string>();
  const answerTo = answersBeside(path);
  return entries.map(({ place, value }, index) => {
    const where = `${name}, ${place}`;
    const entry = withPlainKeys(value, where);
    const one: Case = isBfcl(entry)
      ? fromBfcl(entry, where, answerTo)
      : toCase(entry, `${index + 1}`, where, dirname(path));
    if (ids.has(one.id)) {
      throw new WorkbookError(`${where}: the id "${one.id}" is taken.`, "Change one.");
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

function toCase(
  entry: Record<string, unknown>,
  fallbackId: string,
  place: string,
  folder: string,
): Case {
  const parsed = Written.safeParse(
    isGaia(entry)
      ? fromGaia(entry)
      : isSvamp(entry)
        ? fromSvamp(entry)
        : isWikiTables(entry)
          ? fromWikiTables(entry)
          : entry,
  );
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
  const checks = [
    rest.tools,
    rest.answer?.[0],
    rest.never?.[0],
    rest.expected,
    rest.number,
    rest.file,
  ];
  if (checks.every((check) => check === undefined)) {
    throw new WorkbookError(
      `${place}: the case checks nothing, so it could never fail.`,
      "Add answer, never, expected, number, tools or file.",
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
