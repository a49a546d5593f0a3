import { totalmem } from "node:os";
import { isSameModel, LARGER_MODEL } from "../../lib/kit/services/ollama/models.ts";
import { messageOf, WorkbookError } from "../../lib/kit/system/errors.ts";
import type { Check } from "./checks.ts";

export interface Finding {
  name: string;
  ok: boolean;
  detail: string;
  /** Empty when there is nothing to mend. */
  fix: string;
}

export async function diagnose(name: string, check: Check): Promise<Finding> {
  try {
    return { name, ok: true, detail: await check(), fix: "" };
  } catch (error) {
    return error instanceof WorkbookError
      ? { name, ok: false, detail: error.problem, fix: error.fix }
      : {
          name,
          ok: false,
          detail: messageOf(error),
          fix: "Run `npm run stop`, then `npm run setup`.",
        };
  }
}

/** A good model may miss one of seven questions. Two is a struggle. */
export function judgeScore(
  { passed, total, model }: { passed: number; total: number; model: string },
  memoryBytes = totalmem(),
): string {
  const detail = `${model} got ${passed} of ${total} right`;
  if (passed >= 0.8 * total) return detail;
  const [larger, size, memory] = isSameModel(model, LARGER_MODEL)
    ? ["qwen3:8b", "5.2 GB", 15e9]
    : [LARGER_MODEL, "2.5 GB", 7.5e9];
  const tight =
    memoryBytes < Number(memory)
      ? " It may not fit this machine's memory, in which case use a shared server."
      : "";
  throw new WorkbookError(
    `${detail}.`,
    `Try a larger model: put CHAT_MODEL=${larger} in .env and run \`npm run setup\` (${size}).${tight}`,
  );
}

export async function checkLive(): Promise<string> {
  const { evaluate } = await import("../../projects/eval/evaluate.ts");
  console.error(
    "Asking the model a few of the course's questions. On a laptop this takes a minute or two.",
  );
  return judgeScore((await evaluate({ perKind: 1, fresh: true })).report);
}
