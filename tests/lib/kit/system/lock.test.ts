// One table of cases for the course's lock and for the notes template's copy of it.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

const COPIES = ["lib/kit/system/lock.ts", "projects/notes/memory/lock.ts"];
const ROUNDS = 8;
const HOUR = 3_600_000;
const scratch = fs.mkdtempSync(join(tmpdir(), "lock é "));
after(() => fs.rmSync(scratch, { recursive: true, force: true }));

function newFile() {
  const file = join(fs.mkdtempSync(join(scratch, "case-")), "data");
  fs.writeFileSync(file, "");
  return file;
}

/** With no holder's file, it is a lock as the first release left it. */
function leaveLock(file, offset, holder?) {
  fs.mkdirSync(`${file}.lock`);
  if (holder) fs.writeFileSync(join(`${file}.lock`, holder), "");
  fs.utimesSync(`${file}.lock`, new Date(), new Date(Date.now() + offset));
}

/** Makes the clock that a waiter watches by run 100 times as fast. */
function hurry(t) {
  const now = performance.now.bind(performance);
  const start = now();
  t.mock.method(performance, "now", () => start + Math.min((now() - start) * 100, 30_000));
}

for (const copy of COPIES) {
  const url = new URL(`../../../../${copy}`, import.meta.url).href;
  const { withLock } = await import(url);

  async function start(t) {
    const options = { execArgv: ["--import", "tsx"] };
    const child = fork(join(import.meta.dirname, "lock-holder.ts"), [url], options);
    t.after(() => child.kill("SIGKILL"));
    await once(child, "message");
    const tell = (order) => (child.send(order), once(child, "message"));
    return { child, tell };
  }

  describe(copy, () => {
    test("three writers that find a stale lock lose no write", async (t) => {
      const writers = await Promise.all([start(t), start(t), start(t)]);
      // A holder of this machine whose process has ended: its file, with an id that none has.
      const probe = newFile();
      const [own] = await withLock(probe, async () => fs.readdirSync(`${probe}.lock`));
      const dead = own.replace(`_${process.pid}_`, "_99999999_");
      for (let round = 0; round < ROUNDS; round++) {
        const file = newFile();
        leaveLock(file, -HOUR, round % 2 ? dead : undefined);
        await Promise.all(writers.map(({ tell }, n) => tell({ file, line: `w${n}` })));
        assert.deepEqual(fs.readFileSync(file, "utf8").split("\n").sort(), ["", "w0", "w1", "w2"]);
        assert.deepEqual(fs.readdirSync(dirname(file)), ["data"]);
      }
    });

    test("a waiter that was slow to remove a stale lock leaves the new holder's alone", async (t) => {
      const file = newFile();
      leaveLock(file, -HOUR);
      const newHolder = join(`${file}.lock`, "elsewhere_1__a");
      const { rmdirSync } = fs;
      const removal = t.mock.method(fs, "rmdirSync");
      removal.mock.mockImplementationOnce((lock) => {
        fs.writeFileSync(newHolder, "");
        rmdirSync(lock);
      });
      let hasRun = false;
      const waiter = withLock(file, async () => (hasRun = true));
      await sleep(50);
      assert.deepEqual([hasRun, fs.existsSync(newHolder)], [false, true]);
      fs.rmSync(`${file}.lock`, { recursive: true });
      assert.equal(await waiter, true);
    });

    test("a lock dated in the future or the past is taken over", async (t) => {
      for (const [offset, holder] of [[HOUR], [HOUR, "elsewhere_1__a"], [-HOUR, ".DS_Store"]]) {
        t.mock.reset();
        hurry(t);
        const file = newFile();
        leaveLock(file, offset, holder);
        assert.equal(await withLock(file, async () => "in"), "in");
      }
    });

    test("a wait for a holder with no heartbeat is reported", async (t) => {
      hurry(t);
      const file = newFile();
      leaveLock(file, 5000, "elsewhere_77__a");
      const said = t.mock.method(console, "error", () =>
        fs.rmSync(`${file}.lock`, { recursive: true }),
      );
      await withLock(file, async () => {});
      assert.match(said.mock.calls[0].arguments[0], /^Process 77 holds .*data\.lock/);
    });

    test("a holder keeps its lock while it lives, and frees it when it is killed", async (t) => {
      const file = newFile();
      const { child, tell } = await start(t);
      await tell({ file });
      t.mock.method(console, "error", () => {});
      if (process.platform === "linux") {
        // Paused, as by Ctrl-Z, for what looks like an hour.
        child.kill("SIGSTOP");
        fs.utimesSync(`${file}.lock`, 0, 0);
        hurry(t);
      }
      let hasRun = false;
      const waiter = withLock(file, async () => (hasRun = true));
      await sleep(400);
      assert.equal(hasRun, false);
      child.kill("SIGKILL");
      assert.equal(await waiter, true);
    });

    test("work that throws frees the lock", async () => {
      const file = newFile();
      await assert.rejects(
        withLock(file, () => assert.fail("No.")),
        /No\./,
      );
      assert.deepEqual(fs.readdirSync(dirname(file)), ["data"]);
    });
  });
}
