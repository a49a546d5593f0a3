import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

/**
 * When a process began, or undefined if it has ended. Process ids are reused, so an id alone does
 * not say whose process it is. Windows has no quick way to ask, and only says "alive".
 * @param {number} pid
 * @returns {string | undefined}
 */
export function birthOf(pid) {
  try {
    process.kill(pid, 0);
    if (process.platform === "win32") return "alive";
    if (process.platform === "linux") {
      const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
      const [state, ...fields] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      const threads = fields[16];
      const started = fields[18];
      // A process shows as a zombie while its other threads still hold its port and files.
      return state === "Z" && Number(threads) <= 1 ? undefined : started;
    }
    const env = { LC_ALL: "C", TZ: "UTC" };
    const ps = spawnSync("/bin/ps", ["-o", "lstart=", "-p", `${pid}`], { encoding: "utf8", env });
    return ps.stdout.trim() || undefined;
  } catch {
    return undefined;
  }
}
