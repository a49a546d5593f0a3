// A process that uses one copy of the lock when told to: it adds lines to a file, or holds on.
import { readFile, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";

const { withLock } = await import(process.argv[2]);

process.on("message", async ({ file, line }: any) => {
  await withLock(file, async () => {
    if (!line) return new Promise(() => process.send("holding"));
    const before = await readFile(file, "utf8");
    await sleep(2);
    await writeFile(file, `${before}${line}\n`);
  });
  process.send("written");
});
process.send("ready");
