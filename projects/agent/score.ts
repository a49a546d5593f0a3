// Scores the live agent on the course's questions.
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { messageOf } from "../../lib/kit/errors.ts";
import { root } from "../../lib/kit/settings.ts";
import type { Agent } from "./agent.ts";
import { faultIn, readCases, type Case, type Split } from "./cases.ts";
import { startConversation, type Outcome } from "./conversation.ts";

export interface ScoredCase extends Outcome {
  kind: string;
  question: string;
  passed: boolean;
  fault?: string;
  seconds: number;
}

export interface Score {
  passed: number;
  total: number;
  model: string;
  cases: ScoredCase[];
}

export interface ScoreOptions {
  split?: Split;
  /** Takes only the first few questions of each kind. */
  perKind?: number;
  onCase?: (scored: ScoredCase) => void;
}

export async function scoreAgent(options: ScoreOptions = {}): Promise<Score> {
  const { split = "development", perKind = Infinity, onCase } = options;
  const chosen = readCases(split).filter(
    ({ kind }, index, all) => all.slice(0, index).filter((c) => c.kind === kind).length < perKind,
  );
  return withSampleData(async (workspace) => {
    const { createCourseAgent } = await import("./course-agent.ts");
    const { agent, model } = await createCourseAgent();
    const cases: ScoredCase[] = [];
    for (const one of chosen) {
      cases.push(await scoreCase(agent, one, join(workspace, "files")));
      onCase?.(cases[cases.length - 1]);
    }
    return { passed: cases.filter((c) => c.passed).length, total: cases.length, model, cases };
  });
}

async function scoreCase(agent: Agent, one: Case, filesDir: string): Promise<ScoredCase> {
  const { kind, question, before = [] } = one;
  const ask = startConversation(agent);
  await rm(filesDir, { recursive: true, force: true });
  let started = performance.now();
  let outcome: Outcome = { answer: "", toolCalls: [] };
  let fault: string | undefined;
  try {
    for (const earlier of before) await ask(earlier);
    started = performance.now();
    outcome = await ask(question);
    fault = faultIn(one, outcome, await readFiles(filesDir));
  } catch (error) {
    fault = messageOf(error);
  }
  const seconds = Math.round((performance.now() - started) / 100) / 10;
  return { kind, question, passed: !fault, fault, ...outcome, seconds };
}

async function readFiles(folder: string): Promise<Record<string, string>> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch(() => []);
  const files: Record<string, string> = {};
  for (const entry of entries.filter((one) => one.isFile())) {
    const path = join(entry.parentPath, entry.name);
    files[relative(folder, path)] = await readFile(path, "utf8");
  }
  return files;
}

/** The questions are about the sample data, and their files must not land among the learner's. */
async function withSampleData<T>(work: (workspace: string) => Promise<T>): Promise<T> {
  const workspace = await mkdtemp(join(tmpdir(), "workbook-score-"));
  const sample = {
    WORKSPACE_DIR: workspace,
    COURSES_FILE: join(root, "data", "courses.csv"),
    COURSES_COLUMNS: "code=code",
    COURSES_SUBJECT: "courses",
    IMAGES_DIR: join(root, "images"),
  };
  const before = Object.keys(sample).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, sample);
  try {
    return await work(workspace);
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
    await rm(workspace, { recursive: true, force: true });
  }
}
