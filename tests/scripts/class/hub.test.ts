// A real JupyterHub, in its --try form: accounts of their own for the learners would need root.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { freePort, isListening } from "../../../lib/kit/services/network.ts";
import { root } from "../../../lib/kit/system/settings.ts";
import { closedToOthers, ownerOfPort } from "../../../scripts/class/hub/checks.ts";
import { hubIsInstalled } from "../../../scripts/class/hub/install.ts";
import { findBrowser, launchBrowser } from "../../../site/generate/browser.ts";
import { runLesson, signIn } from "./hub-learner.ts";

const notLinux = process.platform !== "linux" && "The hub needs Linux.";
const skip =
  notLinux ||
  (!findBrowser() && "No browser was found.") ||
  (!hubIsInstalled() && "Run `npm run class -- hub --install` first.");

function scratch(t): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "workbook-hub-")));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function startHub(workspace: string) {
  const args = ["scripts/run.mjs", "scripts/class/cli.ts", "hub", "--try"];
  const child = spawn(process.execPath, [...args, "--port", `${await freePort(18_000)}`], {
    cwd: root,
    env: { ...process.env, WORKSPACE_DIR: workspace, WORKBOOK_REPLIES: "replay" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const [said] = await Promise.race([once(child.stdout, "data"), exited]);
  const [, url, password] = /^(\S+)\n.*password (\S+)/.exec(String(said))!;
  return { url, password, close: async () => (child.kill("SIGINT"), (await exited)[0]) };
}

test("two learners each run a lesson in a workspace of their own", { skip }, async (t) => {
  const workspace = scratch(t);
  const copyOf = (name: string, ...path: string[]) =>
    join(workspace, "hub", "homes", name, "workbook", ...path);
  const [{ url, password, close }, browser] = await Promise.all([
    startHub(workspace),
    launchBrowser(),
  ]);
  let chroma: string;
  try {
    for (const [name, given] of [
      ["ada", "a wrong password"],
      ["..", password],
    ]) {
      await (
        await signIn(browser, url, name, given)
      )
        .getByText("Invalid username or password")
        .waitFor();
    }
    const [ada, ben] = await Promise.all(
      ["ada", "ben"].map((name) => signIn(browser, url, name, password)),
    );
    const shown = await Promise.all([runLesson(ada, "02-tools"), runLesson(ben, "03-retrieval")]);
    for (const outputs of shown) assert.match(outputs, /Not attempted yet/);

    assert.notDeepEqual(readdirSync(copyOf("ada", "workspace", "files")), []);
    assert.ok(!existsSync(copyOf("ben", "workspace", "files")));
    assert.ok(existsSync(copyOf("ben", "workspace", "chroma")));
    assert.ok(!existsSync(copyOf("ada", "workspace", "chroma")));
    const lesson = "notebooks/02-tools.ipynb";
    assert.deepEqual(readFileSync(copyOf("ben", lesson)), readFileSync(join(root, lesson)));

    assert.equal((await ada.goto(`${url}/user/ben/lab`))!.status(), 403);

    // The sandbox may read only real paths, and a learner's node_modules is a link.
    const script = `import { runJavaScript } from "./projects/generalist/sandbox/index.ts";
      console.log((await runJavaScript("console.log(6 * 7)")).output);`;
    const flags = ["--import", "tsx", "--input-type=module", "--eval", script];
    assert.equal(
      String(execFileSync(process.execPath, flags, { cwd: copyOf("ada") })).trim(),
      "42",
    );

    const records = copyOf("ben", ".cache", "services");
    const record = readdirSync(records).find((name) => name.endsWith(".json"))!;
    chroma = JSON.parse(readFileSync(join(records, record), "utf8")).url;
    assert.ok(await isListening(chroma));
  } finally {
    await browser.close();
    assert.equal(await close(), 0);
  }
  assert.deepEqual(await Promise.all([url, chroma].map(isListening)), [false, false]);
});

test("the folder that shuts learners out is named", { skip: notLinux }, (t) => {
  const top = scratch(t);
  const file = join(top, "course", "package.json");
  mkdirSync(join(top, "course"));
  writeFileSync(file, "{}");
  for (const [path, mode] of [
    [top, 0o700],
    [join(top, "course"), 0o755],
    [file, 0o600],
  ] as const)
    chmodSync(path, mode);
  assert.equal(closedToOthers(file), file);
  chmodSync(file, 0o644);
  assert.equal(closedToOthers(file), top);
  chmodSync(top, 0o711);
  assert.notEqual(closedToOthers(file), top);
});

test("the account behind a port is found", { skip: notLinux }, async () => {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  const owner = ownerOfPort(port);
  await once(server.close(), "close");
  assert.deepEqual([owner, ownerOfPort(port)], [process.getuid!(), undefined]);
});
