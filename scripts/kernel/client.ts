// Starts the kernel from its kernelspec and talks to it as Jupyter does.
import { spawn } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import type { Output } from "../../lib/kit/lesson/notebook.ts";
import { connect, type Channel, type Received } from "./connection.ts";
import { collect, type Displays } from "./outputs.ts";
import { kernelSpec, type KernelSpec } from "./spec.ts";

const START_MS = 180_000;
const STOP_MS = 10_000;

export interface KernelOptions {
  cwd?: string;
  /** Added to this process's environment. Undefined removes a variable. */
  env?: Record<string, string | undefined>;
  spec?: Pick<KernelSpec, "argv" | "env">;
}

export interface ExecuteOptions {
  /** After this long the cell is interrupted, and ends in a "Timeout" error. */
  timeoutMs?: number;
  onInput?: (prompt: string) => string | Promise<string>;
  /** Called as each output arrives. */
  onOutput?: (outputs: Output[]) => void;
  /** Called with "busy" and then "idle", which is what Jupyter's status bar shows. */
  onStatus?: (state: string) => void;
}

export interface Execution {
  ok: boolean;
  outputs: Output[];
}

export interface Completion {
  matches: string[];
  cursor_start: number;
  cursor_end: number;
}

export interface Kernel {
  pid: number;
  execute(code: string, options?: ExecuteOptions): Promise<Execution>;
  interrupt(): Promise<void>;
  /** The cursor is at the end unless given. */
  complete(code: string, cursor?: number): Promise<Completion>;
  /** The hover text, if there is any. */
  inspect(code: string, cursor?: number): Promise<string | undefined>;
  shutdown(): Promise<void>;
}

type Listener = (message: Received) => void;

export async function startKernel(options: KernelOptions = {}): Promise<Kernel> {
  const { cwd, env, spec = kernelSpec() } = options;
  const listeners = new Map<string, Listener>();
  const displays: Displays = new Map();
  const connection = await connect((message) => listeners.get(message.parent)?.(message));
  const folder = await mkdtemp(join(tmpdir(), "workbook-kernel-"));
  const file = join(folder, "connection.json");
  await writeFile(file, JSON.stringify(connection.info));

  const [program, ...args] = spec.argv.map((part) => part.replace("{connection_file}", () => file));
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, JPY_PARENT_PID: String(process.pid), ...spec.env, ...env },
    stdio: ["ignore", "ignore", "pipe"],
    windowsHide: true,
  });
  let log = "";
  child.stderr.on("data", (chunk) => (log = (log + chunk).slice(-2000)));
  const exited = new Promise<void>((resolve) => {
    child.once("exit", () => resolve());
    child.once("error", (error) => resolve(void (log += error.message)));
  }).then(async () => {
    connection.close();
    await rm(folder, { recursive: true, force: true });
    child.stderr.destroy();
  });
  const died = exited.then(() => {
    throw new WorkbookError(`The kernel stopped. ${log}`.trim(), "Run `npm run doctor`.");
  });
  died.catch(() => {});
  const alive = (): boolean => child.exitCode === null && child.signalCode === null;
  const kill = (): boolean => child.kill("SIGKILL");

  /** Settles when the reply has come and the kernel is idle, so that no output is missed. */
  function request<T>(
    channel: Channel,
    type: string,
    content: object,
    listen?: Listener,
  ): Promise<T> {
    if (!alive()) return died;
    const id = connection.send(channel, `${type}_request`, content);
    const answered = new Promise<T>((resolve) => {
      let reply: T | undefined;
      let idle = false;
      listeners.set(id, (message) => {
        if (message.type === `${type}_reply`) reply = message.content as T;
        else listen?.(message);
        if (message.type === "status") idle = message.content.execution_state === "idle";
        if (!reply || !idle) return;
        listeners.delete(id);
        resolve(reply);
      });
    });
    return Promise.race([answered, died]);
  }

  const interrupt = async (): Promise<void> => void (await request("control", "interrupt", {}));

  async function execute(code: string, options: ExecuteOptions = {}): Promise<Execution> {
    const { timeoutMs, onInput, onOutput, onStatus } = options;
    const outputs: Output[] = [];
    const timers: NodeJS.Timeout[] = [];
    let failure: { ename: string; evalue: string } | undefined;
    const giveUp = (ename: string, evalue: string): void => {
      failure = { ename, evalue };
      interrupt().catch(() => {});
      timers.push(setTimeout(kill, 3 * STOP_MS));
    };
    if (timeoutMs) {
      timers.push(
        setTimeout(giveUp, timeoutMs, "Timeout", `The cell ran for over ${timeoutMs / 1000} s.`),
      );
    }
    const listen: Listener = async (message) => {
      if (message.type === "status") return onStatus?.(String(message.content.execution_state));
      collect(outputs, displays, message);
      if (message.type !== "input_request") return onOutput?.(outputs);
      try {
        const value = await onInput?.(message.content.prompt as string);
        connection.send("stdin", "input_reply", { value });
      } catch (error) {
        giveUp("NoInput", String(error));
      }
    };
    try {
      const content = { code, silent: false, allow_stdin: Boolean(onInput), stop_on_error: true };
      const { status } = await request<{ status: string }>("shell", "execute", content, listen);
      const last = outputs.at(-1);
      if (failure && last?.output_type === "error") {
        Object.assign(last, failure, { traceback: [failure.evalue] });
      }
      return { ok: status === "ok", outputs };
    } finally {
      timers.forEach(clearTimeout);
    }
  }

  // Status messages are lost until the subscription is in place, so ask until one arrives.
  const deadline = setTimeout(() => {
    log += `It did not answer within ${START_MS / 1000} s, so the machine may be too busy.`;
    kill();
  }, START_MS);
  try {
    const greet = () => Promise.race([request("shell", "kernel_info", {}), sleep(500)]);
    while (!(await greet()));
  } finally {
    clearTimeout(deadline);
  }

  return {
    pid: child.pid!,
    execute,
    interrupt,
    complete: (code, cursor_pos = [...code].length) =>
      request("shell", "complete", { code, cursor_pos }),
    async inspect(code, cursor_pos = [...code].length) {
      type Reply = { data: Record<string, string> };
      const reply = await request<Reply>("shell", "inspect", { code, cursor_pos, detail_level: 0 });
      return reply.data["text/plain"];
    },
    async shutdown() {
      if (alive()) connection.send("control", "shutdown_request", { restart: false });
      const timer = setTimeout(kill, STOP_MS);
      await exited;
      clearTimeout(timer);
    },
  };
}
