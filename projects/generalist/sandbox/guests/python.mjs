// Runs Python in Pyodide. Pyodide is no sandbox: it is built to give Python all of JavaScript.
// But WebAssembly can call only the functions that it imports, so once Python has started, every
// import is shut except those below.
import { constants, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { finish, job, print, runJob } from "./guest.mjs";

const CALLS = "_PyEM_TrampolineCall_JS can_run_sync_js _Py_CheckEmscriptenSignals_Helper";
const MEMORY = "emscripten_resize_heap emscripten_get_heap_max random_get";
const CLOCK = `clock_time_get clock_res_get emscripten_get_now emscripten_date_now
  _localtime_js _gmtime_js _mktime_js _timegm_js _tzset_js`;
/** These see only a file system in memory, which holds the standard library. */
const READING = `__syscall_openat __syscall_stat64 __syscall_lstat64 __syscall_fstat64
  __syscall_newfstatat __syscall_getcwd __syscall_getdents64
  fd_read fd_seek fd_close fd_fdstat_get fd_write`;
const OPEN = new Set([CALLS, MEMORY, CLOCK, READING].join(" ").split(/\s+/));

const NOT_PERMITTED = -63;
const WRITE_CREATE_OR_TRUNCATE = 0o3 | 0o100 | 0o1000;
let isSealed = false;

/** @param {string} name @param {Function} original */
function gate(name, original) {
  /** @param {number[]} args */
  function gated(...args) {
    const writes = name === "__syscall_openat" && args[2] & WRITE_CREATE_OR_TRUNCATE;
    if (!isSealed || (OPEN.has(name) && !writes)) return original(...args);
    if (name.startsWith("__syscall_")) return NOT_PERMITTED;
    finish({ error: `The code reached for something outside the sandbox (${name}).` });
  }
  return Object.assign(gated, original);
}

let gates = 0;
const { instantiate } = WebAssembly;
Object.assign(WebAssembly, {
  /** @param {BufferSource} bytes @param {WebAssembly.Imports} [imports] */
  instantiate(bytes, imports = {}) {
    for (const functions of new Set([imports.env, imports.wasi_snapshot_preview1])) {
      for (const [name, value] of Object.entries(functions ?? {})) {
        if (typeof value !== "function") continue;
        functions[name] = gate(name, value);
        gates++;
      }
    }
    return instantiate(bytes, imports);
  },
});
// Pyodide reads file flags through this, and Node's permission model forbids it.
Object.assign(process, { binding: () => ({ fs: constants }) });

const { loadPyodide } = await import(pathToFileURL(join(job.engine, "pyodide.mjs")).href);
const python = await loadPyodide({ indexURL: job.engine, jsglobals: Object.create(null) });
if (gates === 0) finish({ error: "This version of Pyodide cannot be sealed, so nothing was run." });

let traceback = "";
let hasEnded = false;
const decoder = new TextDecoder();
/** @param {Uint8Array} bytes */
function write(bytes) {
  // The prelude reports how the script ended after a NUL, in a write of its own.
  const text = decoder.decode(bytes.subarray(0, 4 * job.limits.characters + 4), { stream: true });
  if (text.startsWith("\0")) [traceback, hasEnded] = [text.slice(1), true];
  else print(text);
  return bytes.length;
}
python.setStdin({ stdin: () => null });
python.setStdout({ write });
python.setStderr({ write });
python.globals.set("SOURCE", job.code);
python.globals.set("NAME", job.name);
const prelude = readFileSync(new URL("./prelude.py", import.meta.url), "utf8");
const program = python._module.stringToNewUTF8(prelude);

runJob(() => {
  isSealed = true;
  python._module._PyRun_SimpleString(program);
  return {
    error: hasEnded ? traceback.trim() || undefined : "Python stopped without a traceback.",
  };
});
