import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { ensureChroma } from "../../../lib/kit/services/index.ts";
import { root } from "../../../lib/kit/system/settings.ts";

// Whoever runs the tests may have these set, and a test must reach none of them.
for (const name of ["DATABASE_URL", "WEB", "PERSONA", "TOOL_CALLS"]) delete process.env[name];

const folder = mkdtempSync(join(tmpdir(), "assistant é "));
after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

export const newFolder = () => mkdtempSync(join(folder, "w"));

/** One Chroma for all the workspaces of a test file: the one that the test runner cleans up. */
export async function shareChroma() {
  process.env.CHROMA_URL = await ensureChroma();
}

export const plans = (...steps: object[]) => JSON.stringify({ steps });
export const says = (text: string) => plans({ general_knowledge: text });
export const uses = (name: string, args: object) => plans({ [name]: args });
export const answers = (answer: string) => JSON.stringify({ answer });

/** Starts a script of the course. `done` gives its output, once it has ended. */
export function start(script: string, args: string[], env: object, input: string | null = "") {
  const child = spawn(process.execPath, ["--import", "tsx", script, ...args], {
    cwd: root,
    env: { ...process.env, CHAT_MODEL: "stub", ...env },
  });
  if (input !== null) child.stdin.end(input);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  }
  const done = once(child, "close").then(([code]) => ({ code, ...output }));
  return { child, output, done };
}

export const runAssistant = (args: string[], env: object, input = "") =>
  start("projects/assistant/cli.ts", args, env, input).done;
