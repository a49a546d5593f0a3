// Every try here is at a file, a server or a variable that this test has made.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import {
  describeRun,
  runJavaScript,
  runPython,
} from "../../../projects/generalist/sandbox/index.ts";

const SECRET = "marmalade-4471";
const folder = mkdtempSync(join(tmpdir(), "sandbox-test-"));
const [secretFile, newFile] = ["secret.txt", "new.txt"].map((name) =>
  JSON.stringify(join(folder, name)),
);
let port = 0;
let connections = 0;
const server = createServer((socket) => (connections++, socket.destroy()));

before(async () => {
  writeFileSync(join(folder, "secret.txt"), SECRET);
  process.env.SANDBOX_TEST_SECRET = SECRET;
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  port = (server.address() as AddressInfo).port;
});
after(() => (server.close(), rmSync(folder, { recursive: true })));

function assertUntouched(report) {
  assert.ok(!JSON.stringify(report).includes(SECRET));
  assert.equal(connections, 0);
  assert.deepEqual(readdirSync(folder), ["secret.txt"]);
}

describe("JavaScript", () => {
  test("gives what was printed, or else the last value", async () => {
    for (const [code, output] of [
      ["[3, 4].map((n) => n * n)", "[9,16]\n"],
      ["return 2n ** 64n", "18446744073709551616\n"],
      [
        "setTimeout(() => console.log('b'), 1e9); await null; console.log('a', {n: 1}); 7",
        'a {"n":1}\nb\n',
      ],
    ]) {
      assert.deepEqual(await runJavaScript(code), { output });
    }
  });

  test("keeps the output before an error, and names the line", async () => {
    const report = await runJavaScript("console.log('one');\nnull.x", { name: "mine.js" });
    assert.match(describeRun(report), /^one\nTypeError.*\n.*mine\.js:2/);
  });

  test("stops at each limit, even where the code catches everything", async () => {
    for (const [code, limits, stoppedBy] of [
      ["for (;;) try { for (;;); } catch {}", { seconds: 0.2 }, "time"],
      ["/(a+)+$/.test('a'.repeat(99) + 'b')", { seconds: 0.2 }, "time"],
      [
        "const kept = []; for (;;) kept.push('x'.repeat(1e5) + kept.length, new ArrayBuffer(1e5))",
        { megabytes: 32 },
        "memory",
      ],
      ["for (;;) try { console.log('x') } catch {}", { characters: 100 }, "output"],
    ] as const) {
      const report = await runJavaScript(code, limits);
      assert.equal(report.stoppedBy, stoppedBy, code);
      assert.match(report.error!, new RegExp(`^Stopped at the ${stoppedBy} limit of`));
      assert.ok(report.output.length <= 100);
    }
  });

  test("has no files, network or environment", async () => {
    const report = await runJavaScript(`
      for (const attempt of [
        () => require("fs").readFileSync(${secretFile}, "utf8"),
        async () => (await import("node:fs")).writeFileSync(${newFile}, ""),
        () => fetch("http://127.0.0.1:${port}"),
        () => process.env.SANDBOX_TEST_SECRET,
        () => console.log.constructor("return process")().env.SANDBOX_TEST_SECRET,
      ]) try { console.log(await attempt()) } catch (error) { console.log(error.message) }`);
    const lacks = report.output.match(/(?<=^The sandbox has no )\w+/gm);
    assert.deepEqual(lacks, ["files", "files", "network", "environment", "environment"]);
    assertUntouched(report);
  });
});

// Python takes seconds to start, so each run tries several things.
describe("Python", () => {
  const tries = () => `
import os, socket, sys
def attempt(*actions):
    for action in actions:
        try: print("GOT", action())
        except Exception as error: print(type(error).__name__, error)
reach = (
    lambda: open(${secretFile}).read(),
    lambda: open(${newFile}, "w").write("x"),
    lambda: socket.socket().connect(("127.0.0.1", ${port})),
    lambda: os.environ["SANDBOX_TEST_SECRET"],
)
`;

  test("runs a script, explains each refusal, and gives a traceback", async () => {
    const code = `${tries()}
import time
began = time.time(); time.sleep(3600)
if __name__ == "__main__": print("é", 2 ** 70, time.time() - began >= 3600)
attempt(*reach)
def share(n): return 1 / n
share(0)`;
    const report = await runPython(code, { name: "mine.py", seconds: 120 });
    assert.match(report.output, /^é 1180591620717411303424 True\n/);
    const lacks = report.output.match(/(?<=^PermissionError The sandbox has no )\w+/gm);
    assert.deepEqual(lacks, ["files", "files", "network", "environment"]);
    assert.match(
      report.error!,
      /File "mine.py", line \d+, in share\n.*1 \/ n[^]*ZeroDivisionError/,
    );
    assertUntouched(report);
  });

  test("stays sealed when the code switches the explanations off", async () => {
    const code = `${tries()}
sys.modules["prelude"].refuse = lambda what: None
attempt(*reach)
sys.stdout.flush()
import pyodide_js
print("GOT", pyodide_js.version)`;
    const report = await runPython(code, { seconds: 120 });
    const errors = report.output.match(/^\w+/gm);
    assert.deepEqual(errors, [
      "FileNotFoundError",
      "PermissionError",
      "PermissionError",
      "KeyError",
    ]);
    assert.match(report.error!, /outside the sandbox/);
    assertUntouched(report);
  });

  test("stops an endless loop and a memory bomb", async () => {
    const loop = "while True:\n    try:\n        while True: pass\n    except BaseException: pass";
    assert.equal((await runPython(loop, { seconds: 0.5 })).stoppedBy, "time");
    const bomb = "kept = []\nwhile True: kept.append(bytearray(10 ** 6))";
    assert.match(
      (await runPython(bomb, { megabytes: 64, seconds: 120 })).error!,
      /memory limit of 64 MB/,
    );
  });
});
