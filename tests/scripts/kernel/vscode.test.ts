// What VS Code's Jupyter extension does to a kernel, as read in its source: it starts it with no
// Jupyter, copies .env into its environment, and kills all of its descendants at a restart.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { isListening } from "../../../lib/kit/services/network.ts";
import { root } from "../../../lib/kit/system/settings.ts";
import { startKernel } from "../../../scripts/kernel/client.ts";
import { cleanEnvironment, inTrueCase } from "../../../scripts/kernel/environment.mjs";
import { closedPort, tempFolder } from "../setup/sandbox.ts";
import { cells } from "./helpers.ts";

const ENV_FILE = "IMAGES_DIR=my photos\nPERSONA=kind # for now\nMY_KEY=abc\n";
const COPIED = { IMAGES_DIR: "my photos", PERSONA: "kind # for now", MY_KEY: "abc" };

function copyCourse(t, ...paths: string[]) {
  const course = tempFolder(t);
  for (const path of [".env.example", ...paths]) {
    cpSync(join(root, path), join(course, path), { recursive: true });
  }
  writeFileSync(join(course, ".env"), ENV_FILE);
  return course;
}

function descendantsOf(pid: number): number[] {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((row) => row.trim().split(/\s+/).map(Number));
  const below = (parent) =>
    rows.filter(([, ppid]) => ppid === parent).flatMap(([child]) => [child, ...below(child)]);
  return below(pid);
}

test("a kernel that VS Code started", async (t) => {
  // First, because Windows cannot delete the folder of a running process.
  t.after(() => kernel.shutdown());
  const course = copyCourse(t, "package.json", "scripts/kernel", "lib/kit");
  symlinkSync(join(root, "node_modules"), join(course, "node_modules"), "junction");
  mkdirSync(join(course, "notebooks"));
  const env = { ...COPIED, JPY_PARENT_PID: undefined, WORKBOOK_CACHE: join(course, ".cache") };
  const kernel = await startKernel({ cwd: join(course, "notebooks"), env });
  const { run } = cells(() => kernel);

  await t.test("reads .env as a command does, and sees an edit", async () => {
    const cell = `import { settings } from "../lib/kit/system/settings.ts";
      JSON.stringify([settings.imagesDir, settings.persona, process.env.MY_KEY])`;
    assert.deepEqual(JSON.parse(await run(cell)), [join(course, "my photos"), "kind", "abc"]);
    writeFileSync(join(course, ".env"), "PERSONA=strict");
    assert.deepEqual(JSON.parse(await run(cell)), [join(course, "images"), "strict", "abc"]);
  });

  await t.test(
    "has no server among its descendants",
    { skip: process.platform === "win32" },
    async () => {
      const code = "require('http').createServer().listen(process.argv[1], '127.0.0.1')";
      const started = await run(`
      import { ensureRunning } from "../lib/kit/services/background.ts";
      import { isListening } from "../lib/kit/services/network.ts";
      JSON.stringify(await ensureRunning({
        name: "Echo",
        port: ${await closedPort()},
        launch: (port) => ({ argv: [process.execPath, "-e", "${code}", String(port)] }),
        isHealthy: ({ url }) => isListening(url),
      }))`);
      const { server, keeper, url } = JSON.parse(started);
      const doomed = descendantsOf(kernel.pid);
      assert.ok(!doomed.includes(server.pid) && !doomed.includes(keeper.pid));
      await kernel.shutdown();
      assert.ok(await isListening(url));
    },
  );
});

test("under Jupyter, the environment still wins over .env", (t) => {
  const env = { ...COPIED, JPY_PARENT_PID: "1" };
  cleanEnvironment(copyCourse(t), env);
  assert.deepEqual(env, { ...COPIED, JPY_PARENT_PID: "1" });
});

test("a path gets the disk's own case, and is otherwise kept", (t) => {
  const folder = tempFolder(t);
  mkdirSync(join(folder, "C"));
  // Where the disk tells the two apart, a link stands for Windows' second spelling.
  if (process.platform === "linux") symlinkSync(join(folder, "C"), join(folder, "c"));
  symlinkSync(join(folder, "C"), join(folder, "mapped"), "junction");
  assert.equal(inTrueCase(join(folder, "c")), join(folder, "C"));
  assert.equal(inTrueCase(join(folder, "mapped")), join(folder, "mapped"));
});
