// Which model embeds pictures: CLIP_MODEL, else CLIP, else a stand-in where CLIP cannot be had.
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, isAbsolute, join, relative } from "node:path";
import { DownloadError } from "../system/download.ts";
import { messageOf, WorkbookError } from "../system/errors.ts";
import { withLock } from "../system/lock.ts";
import { noteModel } from "../system/models-used.ts";
import { settings } from "../system/settings.ts";
import { fetchModel, hasModel, modelFolder, modelsDir } from "./transformers.ts";

export const CLIP = "Xenova/clip-vit-base-patch32";
export const STAND_IN = "a stand-in for CLIP (ResNet-50 + MiniLM)";

const WEIGHTS = ["onnx/text_model_quantized.onnx", "onnx/vision_model_quantized.onnx"];
const FILES = [
  "config.json",
  "preprocessor_config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  ...WEIGHTS,
];

/** Raise the number when the builder changes: that gives a new model and new indexes. */
const standInFolder = (): string => join(modelsDir(), "workbook", "clip-stand-in-1");

/** The hub name or folder of the model in use, or of the one that would be downloaded. */
function chosenModel(): string {
  if (settings.clipModel) return settings.clipModel;
  return !hasModel(CLIP, FILES) && hasModel(standInFolder(), FILES) ? standInFolder() : CLIP;
}

export const clipIsReady = (): boolean => hasModel(chosenModel(), FILES);

/** Fetches or builds the model unless it is there, and returns its folder. */
export async function prepareClip(): Promise<string> {
  try {
    return await fetchModel(chosenModel(), FILES, "CLIP_MODEL");
  } catch (error) {
    const { cause } = error as Error;
    if (settings.clipModel || !(cause instanceof DownloadError)) throw error;
    // A download that began and broke off will resume. It must not cost the learner CLIP.
    const refused = [401, 403, 404, 451].includes(cause.status ?? 0);
    if (!refused && existsSync(join(modelFolder(CLIP), FILES[0]))) throw error;
    return prepareStandIn(cause);
  }
}

async function prepareStandIn(reason: DownloadError): Promise<string> {
  const folder = standInFolder();
  await withLock(folder, async () => {
    if (hasModel(folder, FILES)) return;
    console.error(`${reason.problem} Building ${STAND_IN} from a 102 MB download instead.`);
    const { buildStandIn } = await import("./clip-stand-in/build.ts");
    await buildStandIn(folder).catch((cause: unknown) => {
      if (!(cause instanceof DownloadError)) throw cause;
      throw new WorkbookError(
        `There is no model for picture search. ${cause.problem}`,
        "Connect to the internet and run `npm run setup`, or set CLIP_MODEL to a folder.",
        { cause },
      );
    });
  });
  return folder;
}

export function usesStandIn(): boolean {
  try {
    const config = readFileSync(join(modelFolder(chosenModel()), "config.json"), "utf8");
    return (JSON.parse(config) as { stand_in?: boolean }).stand_in === true;
  } catch {
    return false; // No model yet, or a damaged one, which loading reports.
  }
}

/** The model's name, for cards and captions. It is final once `prepareClip` has finished. */
export function clipName(): string {
  if (usesStandIn()) return STAND_IN;
  return isAbsolute(chosenModel()) ? basename(chosenModel()) : chosenModel();
}

/** Tells models apart, even two that took turns in one folder. Vectors are stored under it. */
export async function clipId(): Promise<string> {
  const folder = await prepareClip();
  const inCache = relative(modelsDir(), folder);
  if (!inCache.startsWith("..") && !isAbsolute(inCache)) return inCache;
  const files = WEIGHTS.map((file) => statSync(join(folder, file)));
  return [folder, ...files.flatMap(({ size, mtimeMs }) => [size, mtimeMs])].join(":");
}

/** Remembers what `make` returns, until the model changes. A failure is not remembered. */
export function oncePerModel<T>(make: (folder: string) => Promise<T>): () => Promise<T> {
  let made: { id: string; value: Promise<T> } | undefined;
  return async () => {
    const folder = await prepareClip();
    const id = await clipId();
    noteModel("clip", clipName());
    if (made?.id !== id) {
      made = { id, value: make(folder) };
      made.value.catch(() => (made = undefined));
    }
    return made.value;
  };
}

/** Puts off loading a model until the function that `load` returns is first called. */
export function onFirstUse<Input, Output>(
  load: (folder: string) => Promise<(input: Input) => Promise<Output>>,
): (input: Input) => Promise<Output> {
  const loaded = oncePerModel((folder) =>
    load(folder).catch((cause: unknown) => {
      throw new WorkbookError(
        `The picture model in ${folder} does not load (${messageOf(cause)}).`,
        "Move that folder away and run `npm run setup`, or change CLIP_MODEL.",
        { cause },
      );
    }),
  );
  return async (input) => (await loaded())(input);
}
