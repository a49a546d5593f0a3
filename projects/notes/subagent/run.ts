// Starts the summariser, and trusts nothing about it: it may hang, crash or print nonsense.
import { execFile, type ExecFileException } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import { AppError } from "../core/errors.ts";
import { Summary } from "../core/summary.ts";

export interface Subagent {
  /** The time limit. */
  seconds?: number;
  /** The program and its first arguments. It is given the folder, and the tag if there is one. */
  command?: string[];
}

const Reply = z.union([
  z.object({ status: z.literal("ok"), data: Summary }),
  z.object({ status: z.literal("error"), error: z.string() }),
]);

function ownSummariser(): string[] {
  const tsx = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
  return [process.execPath, "--import", tsx, join(import.meta.dirname, "summariser.ts")];
}

/** What a process needs in order to start. The parent's keys and settings are not among it. */
const INHERITED = /^(PATH|HOME|TMPDIR|TEMP|TMP|SYSTEMROOT)$/i;

export function runSummariser(
  folder: string,
  tag?: string,
  { seconds = 30, command = ownSummariser() }: Subagent = {},
): Promise<Summary> {
  const [program, ...args] = [...command, folder, ...(tag ? [tag] : [])];
  const env = Object.fromEntries(Object.entries(process.env).filter(([it]) => INHERITED.test(it)));
  const timeout = Math.ceil(seconds * 1000);
  return new Promise((resolve, reject) => {
    execFile(program, args, { env, timeout, killSignal: "SIGKILL" }, (error, stdout) => {
      const reply = readReply(stdout);
      if (reply?.status === "ok" && !error) return resolve(reply.data);
      const why = reply?.status === "error" ? reply.error : describe(error, seconds);
      reject(new AppError("subagent_failed", `The summariser failed. ${why}`));
    });
  });
}

function readReply(stdout: string): z.infer<typeof Reply> | undefined {
  try {
    return Reply.parse(JSON.parse(stdout));
  } catch {
    return undefined;
  }
}

function describe(error: ExecFileException | null, seconds: number): string {
  if (error?.killed) return `It was stopped after ${seconds} s. NOTES_SUMMARY_SECONDS allows more.`;
  const what = error ? `ended with ${error.signal ?? `code ${error.code}`}` : "printed no summary";
  return `It ${what}. Your notes are unchanged, so try again.`;
}
