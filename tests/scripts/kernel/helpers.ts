import assert from "node:assert/strict";
import type { Output } from "../../../lib/kit/lesson/notebook.ts";
import type { ExecuteOptions, Kernel } from "../../../scripts/kernel/client.ts";

export const textOf = (outputs: Output[]) =>
  outputs.map((one) => one.text ?? one.data?.["text/plain"] ?? one.traceback?.join("\n")).join("");

/** Runs cells that must succeed or must fail, on a kernel that starts later. */
export function cells(kernel: () => Kernel) {
  const execute = (code: string, options?: ExecuteOptions) =>
    kernel().execute(code, { timeoutMs: 240_000, ...options });
  return {
    async run(code: string, options?: ExecuteOptions) {
      const { ok, outputs } = await execute(code, options);
      assert.ok(ok, textOf(outputs));
      return textOf(outputs);
    },
    async fail(code: string, options?: ExecuteOptions) {
      const { ok, outputs } = await execute(code, options);
      const error = outputs.at(-1);
      assert.ok(!ok && error?.output_type === "error", `It did not fail: ${textOf(outputs)}`);
      return { ...error, text: textOf(outputs) };
    },
  };
}
