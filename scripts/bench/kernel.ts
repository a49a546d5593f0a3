// From starting a kernel to its first LangGraph result, here and in tslab as it is published.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { root } from "../../lib/kit/system/settings.ts";
import { startKernel, type KernelOptions } from "../kernel/client.ts";
import { kernelSpec } from "../kernel/spec.ts";
import { outputText } from "../lessons/outputs.ts";
import { median, verdict, type Figures } from "./measure.ts";

const RUNS = 5;
const READING_SECONDS = 5;

const TSLAB = join(root, "node_modules", "tslab", "bin", "tslab");
const STOCK = {
  argv: [process.execPath, TSLAB, "kernel", "--config-path", "{connection_file}"],
  env: {},
};

/** Written around stock tslab's faults: no subpath, no file of ours, no shorthand. */
const CELLS = [
  `import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
   const State = Annotation.Root({ count: Annotation<number>() });`,
  `const graph = new StateGraph(State)
     .addNode("double", (state) => ({ count: state.count * 2 }))
     .addEdge(START, "double")
     .addEdge("double", END)
     .compile();`,
  `console.log((await graph.invoke({ count: 21 })).count);`,
];

/** Seconds from opening the notebook, or from the first cell if that comes after some reading. */
async function wait(spec: KernelOptions["spec"], readingSeconds: number): Promise<number> {
  const firstCellAt = performance.now() + 1000 * readingSeconds;
  const kernel = await startKernel({ spec, cwd: join(root, "notebooks") });
  try {
    await sleep(Math.max(0, firstCellAt - performance.now()));
    let printed = "";
    for (const cell of CELLS)
      printed += (await kernel.execute(cell)).outputs.map(outputText).join("");
    if (printed.trim() === "42") return (performance.now() - firstCellAt) / 1000;
    throw new WorkbookError(
      `A kernel printed "${printed.trim()}", not 42.`,
      "Run `npm run doctor`.",
    );
  } finally {
    await kernel.shutdown();
  }
}

async function compare(readingSeconds: number): Promise<{ ours: number; stock: number }> {
  const ours: number[] = [];
  const stock: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    ours.push(await wait(kernelSpec(), readingSeconds));
    stock.push(await wait(STOCK, readingSeconds));
  }
  return { ours: median(ours), stock: median(stock) };
}

export async function kernel(): Promise<Figures> {
  const atOnce = await compare(0);
  const later = await compare(READING_SECONDS);
  const speed = atOnce.stock / atOnce.ours;
  return {
    seconds: atOnce.ours,
    "stock, seconds": atOnce.stock,
    "times as fast": speed,
    "after reading, seconds": later.ours,
    "after reading, stock": later.stock,
    "after reading, times as fast": later.stock / later.ours,
    target: verdict("no slower", speed >= 1),
    aim: verdict("twice as fast", speed >= 2),
  };
}
