// A process that writes notes: `commands NAME` runs 25 add commands at once, when told to, and
// `die` is killed with half of the new store on disk.
import fs from "node:fs";
import { once } from "node:events";

const [mode, name] = process.argv.slice(2);

if (mode === "die") {
  const { writeSync } = fs;
  fs.write = ((fd, data) => {
    writeSync(fd, data.subarray(0, data.length / 2));
    process.kill(process.pid, "SIGKILL");
  }) as any;
}
const { run } = await import("../../../projects/notes/run.ts");
const add = (title) => run(["add", "--title", title], { home: process.env.WORKSPACE_DIR });

if (mode === "die") await add("Never finished");
else {
  process.send("ready");
  await once(process, "message");
  process.disconnect();
  const codes = await Promise.all(Array.from({ length: 25 }, (_, n) => add(`${name} ${n}`)));
  process.exitCode = Math.max(...codes);
}
