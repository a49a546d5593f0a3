import { join } from "node:path";
import { LEAN_MEMORY } from "../../lib/kit/services/programs.ts";

export const KERNEL_NAME = "workbook";

export interface KernelSpec {
  argv: string[];
  display_name: string;
  language: string;
  env: Record<string, string>;
  interrupt_mode: "message";
  metadata: Record<string, unknown>;
}

/** The contents of kernel.json. Paths are absolute, because editors start kernels with a bare PATH. */
export function kernelSpec(): KernelSpec {
  return {
    argv: [process.execPath, join(import.meta.dirname, "launch.mjs"), "{connection_file}"],
    display_name: "TypeScript (Workbook)",
    language: "typescript",
    env: LEAN_MEMORY,
    // Windows has no signal that Jupyter could send to Node.
    interrupt_mode: "message",
    metadata: { debugger: false },
  };
}
