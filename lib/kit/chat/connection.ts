// Where chat requests go: to a live Ollama, or to a lesson's recorded replies.
import type { Source } from "./replay/index.ts";
import { findChatModel } from "../services/ollama/models.ts";
import { WorkbookError } from "../system/errors.ts";
import { noteModel } from "../system/models-used.ts";
import { ollamaFetch } from "../services/ollama/fetch.ts";
import { checkCanSee, HOW_TO_GET_VISION, SMALL_VISION_MODEL } from "../services/ollama/vision.ts";
import { ensureOllama } from "../services/index.ts";
import { settings } from "../system/settings.ts";

export interface OllamaConnection {
  baseUrl: string;
  model: string;
  fetch: typeof fetch;
}

export type RepliesMode = "live" | "replay" | "record";

export interface LessonReplies {
  mode: RepliesMode;
  model: string;
  /** Why the model is not the one that the learner may expect. */
  reason?: string;
}

const NOT_CHAT_URL =
  "CHAT_URL is for the finished programs: lessons and createModel() need Ollama's own API.";

/** The loopback server that stands in for Ollama, while there is one. */
let standIn: { key: string; source: Promise<Source> } | undefined;

/** The number of the lesson that this process runs. */
let openLesson: string | undefined;

/** A lesson says whose replies it shows, so a finished program that it runs uses the same model. */
export const needsOllama = (): boolean =>
  openLesson !== undefined || (chosenMode() ?? "live") !== "live";

/** Where the chat model is and what it is called, ready to spread into ChatOllama's options. */
export async function connectOllama(): Promise<OllamaConnection> {
  const mode = chosenMode();
  const recorded = mode && mode !== "live" && !standIn ? useRecording(mode) : standIn?.source;
  const { baseUrl, model } = announce(await ((mode !== "live" && recorded) || liveSource()));
  noteModel("chat", model);
  return { baseUrl, model, fetch: ollamaFetch };
}

/** The same for VISION_MODEL. Without one, a lesson gets its recorded replies about pictures. */
export async function connectVisionModel(): Promise<OllamaConnection> {
  const { baseUrl, visionModel: model } = await visionSource();
  if (!model) throw new WorkbookError("VISION_MODEL is not set.", HOW_TO_GET_VISION);
  noteModel("vision", model);
  return { baseUrl, model, fetch: ollamaFetch };
}

async function visionSource(): Promise<Pick<Source, "baseUrl" | "visionModel">> {
  const { baseUrl } = await connectOllama();
  const { visionModel } = settings;
  const mode = chosenMode();
  // The default lets a lesson record both this model's replies and what tools do with none set.
  if (mode === "record") return { baseUrl, visionModel: visionModel ?? SMALL_VISION_MODEL };
  if (mode !== "live" && standIn) return standIn.source;
  if (visionModel) await checkCanSee(baseUrl, visionModel);
  if (visionModel || !openLesson) return { baseUrl, visionModel };
  const recorded = await (await import("./replay/index.ts")).replay(openLesson);
  if (recorded.visionModel)
    console.error(
      `VISION_MODEL is not set, so ${recorded.visionModel}'s recorded replies are used.`,
    );
  return recorded;
}

/** Chooses between the live model and the recording of a lesson, such as "05". */
export async function useLessonReplies(number: string): Promise<LessonReplies> {
  openLesson = number;
  const mode = chosenMode();
  if (mode && mode !== "live") {
    return { mode, model: announce(await useRecording(mode, number)).model };
  }
  try {
    const { model } = announce(await liveSource());
    standIn = undefined;
    return { mode: "live", model, ...(settings.chatUrl && { reason: NOT_CHAT_URL }) };
  } catch (error) {
    if (mode === "live" || !(error instanceof WorkbookError)) throw error;
    const { model } = announce(await useRecording("replay", number));
    return { mode: "replay", model, reason: error.message };
  }
}

function chosenMode(): RepliesMode | undefined {
  const mode = settings.replies;
  if (!mode || mode === "live" || mode === "replay" || mode === "record") {
    return mode as RepliesMode | undefined;
  }
  throw new WorkbookError(`WORKBOOK_REPLIES is "${mode}".`, "Set it to live or replay.");
}

async function liveSource(): Promise<Source> {
  try {
    const baseUrl = await ensureOllama();
    return { baseUrl, model: await findChatModel(baseUrl) };
  } catch (error) {
    if (!settings.chatUrl || !(error instanceof WorkbookError)) throw error;
    const fix = error.fix.replace("`npm run setup`", "`npm run setup -- --ollama`");
    throw new WorkbookError(`${NOT_CHAT_URL} ${error.problem}`, fix);
  }
}

/** Running a lesson's first cell again keeps the server, which earlier models still point at. */
function useRecording(mode: "replay" | "record", number?: string): Promise<Source> {
  const key = `${mode} ${settings.recordingFile ?? number}`;
  if (standIn?.key === key) return standIn.source;
  const source = import("./replay/index.ts").then(async ({ record, replay }) =>
    mode === "replay" ? replay(number) : record(number, await liveSource()),
  );
  standIn = { key, source };
  source.catch(() => (standIn = undefined));
  return source;
}

/** ChatOllama reads this variable, so code pasted from elsewhere finds the same server. */
function announce(source: Source): Source {
  process.env.OLLAMA_BASE_URL = source.baseUrl;
  return source;
}
