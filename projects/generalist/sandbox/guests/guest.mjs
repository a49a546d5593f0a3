// What each guest process does: read one job, run it within its limits, report, and exit.
// Guests are plain JavaScript, since a locked-down process cannot run a TypeScript loader.
import { writeSync } from "node:fs";
import { json } from "node:stream/consumers";
import { runInNewContext } from "node:vm";

/** @type {import("../jail.ts").Job} */
export const job = /** @type {never} */ (await json(process.stdin));

let output = "";
let wasRefusedMemory = false;

/**
 * Ends the process at once, from any depth, so that no `catch` in the guest can go on.
 * @param {Partial<import("../jail.ts").Report>} report
 * @returns {never}
 */
export function finish(report = {}) {
  const stoppedBy = report.error && wasRefusedMemory ? "memory" : undefined;
  let unsent = Buffer.from(JSON.stringify({ output, stoppedBy, ...report }));
  while (unsent.length > 0) {
    try {
      unsent = unsent.subarray(writeSync(1, unsent));
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") break;
    }
  }
  process.exit(0);
}

/** @param {string} text */
export function print(text) {
  const room = job.limits.characters - output.length;
  output += text.slice(0, room);
  if (text.length > room) finish({ stoppedBy: "output" });
}

// A WebAssembly program has one block of memory, and has to ask for it to grow.
const { grow } = WebAssembly.Memory.prototype;
WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
  wasRefusedMemory = this.buffer.byteLength + pages * 2 ** 16 > job.limits.megabytes * 2 ** 20;
  if (wasRefusedMemory) throw new RangeError("Over the memory limit.");
  return grow.call(this, pages);
};

/**
 * V8 breaks off the call when its time is up, even if the parent process has died meanwhile.
 * @param {() => Partial<import("../jail.ts").Report>} work
 */
export function runJob(work) {
  try {
    finish(runInNewContext("work()", { work }, { timeout: Math.ceil(job.limits.seconds * 1000) }));
  } catch (thrown) {
    const { code, message = String(thrown) } = /** @type {NodeJS.ErrnoException} */ (thrown);
    finish(code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? { stoppedBy: "time" } : { error: message });
  }
}
