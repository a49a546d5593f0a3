// Lesson 00's check that the parts of the course answer from inside a notebook.
import { clipIsReady } from "../vectors/picture-model.ts";
import { embedderIsReady } from "../vectors/embedder.ts";
import { messageOf, WorkbookError } from "../system/errors.ts";
import { connectOllama, useLessonReplies } from "../chat/connection.ts";
import { checkWorkspace } from "../system/workspace-check.ts";

export interface Readiness {
  part: string;
  status: "ready" | "recorded" | "not ready";
  detail: string;
}

type Finding = Omit<Readiness, "part">;

const PROBES: Record<string, () => Promise<Finding> | Finding> = {
  "Chat model": chatModel,
  Chroma: chroma,
  "Text model": () => downloaded(embedderIsReady(), "03"),
  "Picture model": () => downloaded(clipIsReady(), "06"),
  Workspace: workspace,
};

/** Tries every part, even after one has failed. A failure's detail says how to fix it. */
export function checkReadiness(): Promise<Readiness[]> {
  return Promise.all(
    Object.entries(PROBES).map(async ([part, probe]): Promise<Readiness> => {
      try {
        return { part, ...(await probe()) };
      } catch (error) {
        return { part, status: "not ready", detail: messageOf(error) };
      }
    }),
  );
}

async function chatModel(): Promise<Finding> {
  const { mode, reason = "" } = await useLessonReplies("00");
  const { baseUrl, model, fetch } = await connectOllama();
  if (mode !== "live") {
    return { status: "recorded", detail: `Replaying what ${model} said. ${reason}`.trim() };
  }
  const { Ollama } = await import("ollama");
  const { capabilities } = await new Ollama({ host: baseUrl, fetch }).show({ model });
  // Older servers do not list capabilities.
  if (capabilities && !capabilities.includes("tools")) {
    throw new WorkbookError(`${model} cannot call tools.`, "Set CHAT_MODEL to a model that can.");
  }
  return { status: "ready", detail: `${model} is in Ollama.` };
}

async function chroma(): Promise<Finding> {
  const { tryChroma } = await import("../vectors/chroma-client.ts");
  await tryChroma();
  return { status: "ready", detail: "The server answers." };
}

function downloaded(isThere: boolean, lesson: string): Finding {
  return isThere
    ? { status: "ready", detail: `On disk, for lesson ${lesson}.` }
    : { status: "not ready", detail: `Run \`npm run setup\` before lesson ${lesson}.` };
}

function workspace(): Finding {
  checkWorkspace();
  return { status: "ready", detail: "Your progress and files can be saved." };
}
