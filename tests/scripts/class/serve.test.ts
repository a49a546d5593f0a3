import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { findRunning } from "../../../lib/kit/services/background.ts";
import { isChroma } from "../../../lib/kit/services/chroma.ts";
import { root } from "../../../lib/kit/system/settings.ts";
import { serve as serveClass } from "../../../scripts/class/serve.ts";
import { fakeOllama } from "../setup/fake-ollama.ts";
import { quiet, tempFolder, useEnv } from "../setup/sandbox.ts";

async function scene(t) {
  const ollama = await fakeOllama(t);
  const workspace = tempFolder(t);
  ollama.models.push("qwen3:0.6b-q4_K_M", "larger:8b");
  useEnv(t, { OLLAMA_HOST: ollama.url, WORKSPACE_DIR: workspace, CHAT_MODEL: "larger:8b" });
  return { ollama, workspace };
}

test(
  "serve prints settings that work, warns, and takes its Chroma with it",
  { timeout: 600_000 },
  async (t) => {
    const { workspace } = await scene(t);
    const args = [
      "scripts/run.mjs",
      "scripts/class/cli.ts",
      "serve",
      "--host",
      "127.0.0.1",
      "--port",
      "0",
    ];
    const server = spawn(process.execPath, args, { cwd: root });
    t.after(() => server.kill());
    let stdout = "";
    let stderr = "";
    // The two pipes are read in no fixed order.
    await new Promise((resolve) => {
      const check = () => stderr.includes("Ctrl-C") && /CHAT_MODEL=.*\n/.test(stdout) && resolve(0);
      server.stdout.on("data", (chunk) => (stdout += chunk) && check());
      server.stderr.on("data", (chunk) => (stderr += chunk) && check());
      server.on("exit", resolve);
    });
    assert.match(stderr, /Neither server authenticates anyone/);
    const url = /OLLAMA_HOST=(.*)/.exec(stdout)[1];
    assert.ok(await isChroma(url));
    assert.equal(stdout, `OLLAMA_HOST=${url}\nCHROMA_URL=${url}\nCHAT_MODEL=larger:8b\n`);
    assert.equal((await (await fetch(`${url}/api/tags`)).json()).models.length, 2);

    if (process.platform === "win32") return; // It has no signal that a test could send.
    server.kill("SIGINT");
    assert.deepEqual(await once(server, "exit"), [0, null]);
    assert.equal(
      await findRunning({ name: "Chroma", folder: join(workspace, "class-chroma") }),
      undefined,
    );
  },
);

test("serve opens nothing without one address of its own and a free port", async (t) => {
  const { ollama } = await scene(t);
  const said = quiet(t);
  const refusals = [
    [[], /No address was named/],
    [["--host", "127.0.0.1:80"], /more than an address/],
    [["--host", "127.0.0.1", "--parallel", "many"], /whole number/],
    [["--host", "127.0.0.1", "--port", new URL(ollama.url).port], /is taken.*--port/],
  ] as const;
  for (const [args, message] of refusals) {
    await serveClass([...args]);
    assert.equal(process.exitCode, 1);
    process.exitCode = 0;
    assert.match(said.calls.at(-1).arguments[0], message);
  }
});
