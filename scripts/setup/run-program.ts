import { spawn, spawnSync } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { statusLine } from "../../lib/kit/system/meter.ts";

/** What a quick program prints, or undefined if it is missing or fails. */
export function outputOf(program: string, args: string[]): string | undefined {
  const { status, stdout } = spawnSync(program, args, {
    encoding: "utf8",
    timeout: 60_000,
    windowsHide: true,
  });
  return status === 0 ? stdout.trim() : undefined;
}

/** Runs a slow program, showing its latest line. A failure's message holds its last lines. */
export function runProgram(
  [program, ...args]: string[],
  env: NodeJS.ProcessEnv = {},
): Promise<void> {
  const child = spawn(program, args, {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  const status = statusLine();
  const endChild = () => child.kill();
  process.once("exit", endChild);
  let lines: string[] = [];
  const take = (text: string) => {
    const fresh = stripVTControlCharacters(text)
      .split(/[\r\n]+/)
      .map((line) => line.trim());
    lines = [...lines, ...fresh.filter((line) => /\w/.test(line))].slice(-3);
    status.show(lines.at(-1) ?? "");
  };
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", take);
  return new Promise<void>((resolve, reject) => {
    child.on("error", reject).on("close", (code, signal) => {
      if (code === 0) resolve();
      else
        reject(
          new Error(
            lines.map((line) => line.slice(0, 300)).join(" ") || `it ended with ${signal ?? code}`,
          ),
        );
    });
  }).finally(() => {
    process.off("exit", endChild);
    status.end();
  });
}
