import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";

/** A folder with a space and an accent in its name, deleted after the test. */
export function tempFolder(t: TestContext): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "mon café ")));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 20 }));
  return folder;
}

const originals = new WeakMap<TestContext, NodeJS.ProcessEnv>();

/** Sets variables until the end of the test. Undefined removes one. */
export function useEnv(t: TestContext, values: Record<string, string | undefined>): void {
  if (!originals.has(t)) {
    originals.set(t, { ...process.env });
    t.after(() => {
      for (const name of Object.keys(process.env)) delete process.env[name];
      Object.assign(process.env, originals.get(t));
    });
  }
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
}

/** Serves on loopback until the end of the test. */
export async function serve(t: TestContext, handler: RequestListener | Server): Promise<string> {
  const server = typeof handler === "function" ? createServer(handler) : handler;
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A port that was ours a moment ago, and is closed now. */
export async function closedPort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export const quiet = (t: TestContext) => t.mock.method(console, "error", () => {}).mock;
