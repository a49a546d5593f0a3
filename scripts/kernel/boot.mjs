// Starts the kernel's two threads. Cells run on the main one. The Jupyter server and the
// compiler run on a worker, which therefore still answers while a cell is stuck in a loop.
import { register } from "node:module";
import { isMainThread, Worker } from "node:worker_threads";

if (isMainThread) {
  // With these inherited, LangChain would send every prompt to LangSmith.
  for (const name of Object.keys(process.env)) {
    if (/^LANG(SMITH|CHAIN)_TRACING/i.test(name)) delete process.env[name];
  }
  const interrupted = new Int32Array(new SharedArrayBuffer(4));
  const server = new Worker(new URL(import.meta.url), {
    workerData: { connectionFile: process.argv[2], interrupted },
    // Each check leaves garbage, and under a lower ceiling V8 collects it sooner.
    resourceLimits: { maxOldGenerationSizeMb: 1000, maxYoungGenerationSizeMb: 24 },
    stdout: true,
    stderr: true,
  });
  // Nearly every lesson needs it, and this thread is idle while the compiler starts. With the hooks
  // in place, each of its hundreds of files would wait twice for another thread.
  await import("@langchain/langgraph").catch(() => {}); // The cell that imports it will say why.
  register("./hooks.mjs", import.meta.url);
  const { serveCells } = await import("./runtime.ts");
  serveCells(server, interrupted);
} else {
  register("./hooks.mjs", import.meta.url);
  await import("./server.ts");
}
