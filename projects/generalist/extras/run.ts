// Runs another program with no shell in between, and with limits on its time and output.
import { spawn } from "node:child_process";
import { messageOf } from "../../../lib/kit/system/errors.ts";

export interface RunOptions {
  seconds: number;
  maxBytes?: number;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

/** The message is the program's last words, and `stderr` the end of all that it said. */
export class RunError extends Error {
  constructor(
    message: string,
    readonly stderr = "",
  ) {
    super(message);
  }
}

const KEPT_STDERR = 200_000;

const lastWords = (text: string): string =>
  text
    .trim()
    .split(/\s*[\r\n]+\s*/)
    .slice(-2)
    .join(" ")
    .slice(0, 400);

export function run(
  [program, ...args]: readonly string[],
  { seconds, maxBytes = 10e6, cwd, env, signal }: RunOptions,
): Promise<{ stdout: Buffer; stderr: string }> {
  const child = spawn(program, args, {
    cwd,
    signal,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  const chunks: Buffer[] = [];
  let bytes = 0;
  let stderr = "";
  let stoppedFor = "";
  const stop = (reason: string): void => {
    stoppedFor ||= reason;
    child.kill("SIGKILL");
    // A child of the program may hold the pipes open.
    child.stdout.destroy();
    child.stderr.destroy();
  };
  const timer = setTimeout(stop, seconds * 1000, `it took more than ${seconds} seconds`);
  const endWithUs = (): void => void child.kill("SIGKILL");
  process.once("exit", endWithUs);
  child.stdout.on("data", (chunk: Buffer) => {
    if ((bytes += chunk.length) > maxBytes) stop("it wrote too much");
    else chunks.push(chunk);
  });
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-KEPT_STDERR);
  });
  return new Promise<{ stdout: Buffer; stderr: string }>((resolve, reject) => {
    child.on("error", (error) => reject(signal?.aborted ? error : new RunError(messageOf(error))));
    child.on("close", (code, killedBy) => {
      if (code === 0 && !stoppedFor) return resolve({ stdout: Buffer.concat(chunks), stderr });
      const reason = stoppedFor || lastWords(stderr) || `it ended with ${killedBy ?? code}`;
      reject(new RunError(reason, stderr));
    });
  }).finally(() => {
    clearTimeout(timer);
    process.off("exit", endWithUs);
  });
}
