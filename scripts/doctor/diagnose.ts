import { totalmem } from "node:os";
import {
  DEFAULT_MODEL,
  isSameModel,
  LARGER_MODEL,
  originalName,
} from "../../lib/kit/services/ollama/models.ts";
import { diskError, messageOf, WorkbookError } from "../../lib/kit/system/errors.ts";
import { settings } from "../../lib/kit/system/settings.ts";
import type { Check } from "./checks.ts";

export interface Finding {
  name: string;
  ok: boolean;
  detail: string;
  /** Empty when there is nothing to fix. */
  fix: string;
}

export async function diagnose(name: string, check: Check): Promise<Finding> {
  try {
    return { name, ok: true, detail: await check(), fix: "" };
  } catch (thrown) {
    const error = diskError(thrown) ?? thrown;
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

function nextSize(model: string) {
  if (/^qwen3:0\.6b/i.test(model)) return { larger: DEFAULT_MODEL, size: "1.4 GB", memory: 6.5e9 };
  if (isSameModel(model, LARGER_MODEL)) return { larger: "qwen3:8b", size: "5.2 GB", memory: 15e9 };
  return { larger: LARGER_MODEL, size: "2.5 GB", memory: 7.5e9 };
}

/** A good model may miss one of seven questions. Two is a struggle. */
export function judgeScore(
  { passed, total, model }: { passed: number; total: number; model: string },
  memoryBytes = totalmem(),
): string {
  const detail = `${model} got ${passed} of ${total} right`;
  if (passed >= 0.8 * total) return detail;
  if (settings.chatUrl) throw new WorkbookError(`${detail}.`, "Set CHAT_MODEL to a larger model.");
  const { larger, size, memory } = nextSize(originalName(model));
  const tight =
    memoryBytes < memory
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
  return judgeScore((await evaluate({ kinds: ["basic"], perKind: 1, fresh: true })).report);
}
