// Starts a keeper, prints its process id and exits. The keeper is then nobody's descendant, so it
// survives VS Code, which kills every descendant of a kernel that it restarts.
import { spawn } from "node:child_process";
import { join } from "node:path";

const keeper = spawn(process.execPath, [join(import.meta.dirname, "keeper.mjs")], {
  stdio: ["ignore", 2, 2],
  detached: true,
  windowsHide: true,
});
keeper.unref();
console.log(String(keeper.pid));
