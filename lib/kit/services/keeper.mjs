// Runs one background server, and ends it once its record or its data folder is deleted. So
// stopping never has to guess at a process id, and deleting workspace/ leaves no server behind.
import { spawn } from "node:child_process";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { birthOf } from "./birth.mjs";

const { WORKBOOK_KEEP, ...env } = process.env;
/** @type {{ argv: string[], record: { id: string }, recordFile: string, claimFile?: string }} */
const { argv, record, recordFile, claimFile } = JSON.parse(WORKBOOK_KEEP ?? "");

/** @param {string} file */
function namesUs(file) {
  try {
    return readFileSync(file, "utf8").includes(record.id);
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code !== "ENOENT";
  }
}

function leave() {
  if (namesUs(recordFile)) rmSync(recordFile, { force: true });
  process.exit();
}

const server = spawn(argv[0], argv.slice(1), { env, stdio: "inherit", windowsHide: true });
server.on("exit", leave).on("error", (error) => (console.error(error.message), leave()));

if (server.pid) {
  const { pid } = server;
  const draft = `${recordFile}.${record.id}`;
  const watch = setInterval(() => {
    if (!namesUs(recordFile) || (claimFile && !namesUs(claimFile))) end();
  }, 300);

  const end = () => {
    clearInterval(watch);
    if (process.platform === "win32") {
      const taskkill = `${process.env.SystemRoot}\\System32\\taskkill.exe`;
      spawn(taskkill, ["/pid", `${pid}`, "/t", "/f"], { windowsHide: true });
    } else server.kill();
    setTimeout(() => server.kill("SIGKILL"), 10_000);
  };
  process.on("SIGTERM", end);

  const keeper = { pid: process.pid, birth: birthOf(process.pid) };
  const full = { ...record, server: { pid, birth: birthOf(pid) }, keeper };
  writeFileSync(draft, JSON.stringify(full), { mode: 0o600 });
  renameSync(draft, recordFile);
}
