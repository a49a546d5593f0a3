// The outer wall of every sandbox: a process with no environment, which may read only its own
// engine, may start nothing, and can be killed. The inner wall is WebAssembly, in guests/.
import { execFile } from "node:child_process";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import type { Table } from "../sheets/table.ts";

export interface Limits {
  /** From when the code starts. The engine's own start does not count. */
  seconds: number;
  megabytes: number;
  /** How much it may print. */
  characters: number;
}

export interface Job {
  code: string;
  /** What tracebacks call the code. */
  name: string;
  limits: Limits;
  /** The folder of the package that runs the code. */
  engine: string;
  tables?: Table[];
}

export interface Report {
  /** What the code printed, up to the moment that it ended. */
  output: string;
  error?: string;
  stoppedBy?: keyof typeof OVER;
}

const OVER = {
  time: ({ seconds }: Limits) => `the time limit of ${seconds} s. Look for a loop that never ends.`,
  memory: ({ megabytes }: Limits) => `the memory limit of ${megabytes} MB. Keep less data at once.`,
  output: ({ characters }: Limits) => `the output limit of ${characters} characters. Print less.`,
};

const MAX_CODE_CHARACTERS = 1_000_000;
/** Python takes seconds to start, and far longer on a busy machine. */
const START_SECONDS = 120;
const GUESTS = join(import.meta.dirname, "guests");

/** Whatever the code does, this resolves. It rejects only if the sandbox itself cannot start. */
export async function runInJail(
  guest: "javascript" | "python" | "sql",
  job: Job,
  alsoReadable: string[] = [],
): Promise<Report> {
  if (job.code.length > MAX_CODE_CHARACTERS) {
    return {
      output: "",
      error: `The code is over the limit of ${MAX_CODE_CHARACTERS} characters.`,
    };
  }
  const engine = realpathSync(job.engine);
  const readable = [GUESTS, engine, ...alsoReadable].map((folder) => realpathSync(folder));
  const isStable = process.allowedNodeEnvironmentFlags.has("--permission");
  const args = [
    isStable ? "--permission" : "--experimental-permission",
    ...readable.map((folder) => `--allow-fs-read=${join(folder, "*")}`),
    "--disallow-code-generation-from-strings",
    "--no-warnings",
    join(readable[0], `${guest}.mjs`),
  ];
  const timeout = Math.ceil((job.limits.seconds + START_SECONDS) * 1000);
  const options = { env: {}, timeout, killSignal: "SIGKILL", maxBuffer: 2 ** 26 } as const;

  const report = await new Promise<Report>((resolve, reject) => {
    const child = execFile(process.execPath, args, options, (failure, stdout, stderr) => {
      if (!failure) return resolve(JSON.parse(stdout) as Report);
      if (failure.signal)
        return resolve({ output: "", stoppedBy: failure.killed ? "time" : "memory" });
      const reason = /^\w*Error.*/m.exec(stderr)?.[0] ?? failure.code;
      const fix = "Run `npm run setup -- --all`, then try again.";
      reject(new WorkbookError(`The ${guest} sandbox did not start (${reason}).`, fix));
    });
    child.stdin?.on("error", () => {}).end(JSON.stringify({ ...job, engine }));
  });
  const { stoppedBy } = report;
  return stoppedBy ? { ...report, error: `Stopped at ${OVER[stoppedBy](job.limits)}` } : report;
}
