// A task's files, wherever they come from: a path, an address, or a task's id.
import { open, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { codeOf, WorkbookError } from "../../../lib/kit/system/errors.ts";
import { formatBytes } from "../../../lib/kit/system/meter.ts";
import { settings, userPath } from "../../../lib/kit/system/settings.ts";
import { typeOf, type FileType } from "./kind.ts";

export interface Attachment extends FileType {
  name: string;
  path: string;
}

export const MAX_FILES = 10;
/** For a download, and for whatever is read whole. Sound and video on disk are streamed. */
export const MAX_BYTES = 50e6;

export const isAddress = (text: string): boolean => /^https?:\/\//i.test(text);

export function addressesIn(question: string): string[] {
  const found = question.match(/https?:\/\/[^\s<>"“”]+/gi) ?? [];
  // A closing bracket is the sentence's, unless the address opened one.
  return found.map((url) => url.replace(url.includes("(") ? /[.,;:!?']+$/ : /[.,;:!?')\]]+$/, ""));
}

/** A download is kept in `folder`, which the caller removes. */
export async function attach(source: string, folder: string): Promise<Attachment> {
  if (!isAddress(source)) return fromDisk(userPath(source));
  const { downloadVideo, isVideoPage } = await import("../media/index.ts");
  return isVideoPage(source)
    ? fromDisk(await downloadVideo(source, folder))
    : download(source, folder);
}

/** The file of a task. The learner named its server, so that server may be a private one. */
export async function attachTask(id: string, folder: string): Promise<Attachment> {
  const base = settings.taskFilesUrl;
  if (!base || !isAddress(base) || !URL.canParse(base)) {
    throw new WorkbookError(
      "--task needs the address of the tasks' files.",
      "Set TASK_FILES_URL, such as https://example.org/files, and the id is added to it.",
    );
  }
  if (!/^\w[\w.-]*$/.test(id)) {
    throw new WorkbookError(`"${id}" is not a task id.`, "Use letters, digits, dots and dashes.");
  }
  return download(`${base.replace(/\/+$/, "")}/${id}`, folder, [new URL(base).host]);
}

async function download(
  address: string,
  folder: string,
  allow: string[] = [],
): Promise<Attachment> {
  const { guardedFetch } = await import("../../../lib/kit/web/fetch.ts");
  const { url, bytes: body } = await guardedFetch(address, {
    maxBytes: MAX_BYTES,
    timeoutMs: 120_000,
    allow,
  });
  const bytes = Buffer.from(body);
  const name = basename(new URL(url).pathname).slice(-80) || "download";
  const type = await typeOf(bytes, name);
  const path = join(folder, `${crypto.randomUUID()}.${type.ending}`);
  await writeFile(path, bytes);
  return { name, path, ...type };
}

async function fromDisk(path: string): Promise<Attachment> {
  const name = basename(path);
  const cannotOpen = (cause: unknown): never => {
    const problem = `${path} cannot be opened (${codeOf(cause)}).`;
    throw new WorkbookError(problem, "Check that it exists, and that you may read it.", { cause });
  };
  const stats = await stat(path).catch(cannotOpen);
  if (!stats.isFile()) throw new WorkbookError(`${path} is not a file.`, "Give --file one file.");
  const isLarge = stats.size > MAX_BYTES;
  const bytes = Buffer.alloc(isLarge ? 2 ** 16 : stats.size);
  const file = await open(path).catch(cannotOpen);
  await file.read(bytes, 0, bytes.length, 0).finally(() => file.close());
  const type = await typeOf(bytes, name).catch((error: unknown) => {
    if (!isLarge) throw error;
  });
  if (type && (!isLarge || type.kind === "sound" || type.kind === "video"))
    return { name, path, ...type };
  throw new WorkbookError(
    `${name} is over the limit of ${formatBytes(MAX_BYTES)}.`,
    "Attach the part that matters.",
  );
}
