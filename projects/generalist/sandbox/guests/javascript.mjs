// Runs JavaScript in QuickJS. The one function of ours that the code can reach is `print`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { job, print, runJob } from "./guest.mjs";

/**
 * By its real path: node_modules may be a link, which this process is not allowed to read.
 * @param {string} name
 */
const load = (name) =>
  import(pathToFileURL(join(job.engine, "..", name, "dist", "index.mjs")).href);

/** @type {typeof import("quickjs-emscripten-core")} */
const { newQuickJSWASMModuleFromVariant } = await load("quickjs-emscripten-core");
const quickjs = await newQuickJSWASMModuleFromVariant(load("@jitl/quickjs-wasmfile-release-sync"));
const runtime = quickjs.newRuntime({ maxStackSizeBytes: 256 * 1024 });
runtime.setModuleLoader((name) => ({
  error: new Error(`The sandbox has no files, network or packages, so "${name}" cannot be loaded.`),
}));
const context = runtime.newContext();

const prelude = readFileSync(new URL("./prelude.js", import.meta.url), "utf8");
const write = context.newFunction("write", (text) => print(context.getString(text)));
const install = context.unwrapResult(context.evalCode(prelude, "prelude"));
const helpers = context.unwrapResult(context.callFunction(install, context.undefined, write));

/** QuickJS's flag for a script that may use `await`. It gives a promise of `{ value }`. */
const ASYNC_SCRIPT = 128;

function start() {
  const { code, name } = job;
  if (/^(import[\s{*"']|export\s)/m.test(code))
    return context.evalCode(code, name, { type: "module" });
  const script = context.evalCode(code, name, ASYNC_SCRIPT);
  // Models often write the body of a function.
  const isBody = script.error && /^return not in/.test(context.dump(script.error)?.message);
  return isBody ? context.evalCode(`(async () => {${code}\n})()`, name, ASYNC_SCRIPT) : script;
}

/** @param {string} name @param {import("quickjs-emscripten-core").QuickJSHandle[]} args */
function call(name, ...args) {
  const result = context.callFunction(context.getProp(helpers, name), context.undefined, ...args);
  if (result.error) throw new Error(context.dump(result.error)?.message ?? "out of memory");
  return context.dump(result.value);
}

runJob(() => {
  const started = start();
  call(started.error ? "fail" : "follow", started.error ?? started.value);
  do runtime.executePendingJobs();
  while (call("runNextTimer"));
  return { error: call("failure") };
});
