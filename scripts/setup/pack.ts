// Reads a class pack: a folder with everything that set-up would download.
import { createReadStream, existsSync, readFileSync } from "node:fs";
import { copyFile, mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { sha256Of } from "../../lib/kit/system/download.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { parseObject } from "../../lib/kit/system/json.ts";
import { statusLine } from "../../lib/kit/system/meter.ts";
import { settings } from "../../lib/kit/system/settings.ts";
import { isInstalled } from "../../lib/kit/services/extras/install.ts";
import { extractTar } from "./extract-tar.ts";
import type { Recipe } from "./ollama/modelfile.ts";

export const platform = `${process.platform}-${process.arch}`;

/** pack.json. Files are named by their path in the pack, with forward slashes. */
export interface PackManifest {
  version: 1;
  platforms: Record<string, { python: string[]; ollama?: string }>;
  chatModel?: { name: string; files: string[]; recipe: Recipe };
}

export interface Pack {
  folder: string;
  manifest: PackManifest;
  filesIn(subfolder: string): string[];
  /** The files' full paths, once their checksums have been checked. */
  verified(files: string[]): Promise<string[]>;
  pythonVersions(): string[];
  lacks(what: string): WorkbookError;
}

const COPY_AGAIN = "Copy the pack again, or ask whoever made it for a new one.";

export function openPack(folder: string): Pack {
  const manifest = readManifest(folder);
  const sums = readSums(folder);
  const lacks = (what: string) =>
    new WorkbookError(
      `The pack in ${folder} lacks ${what}.`,
      `Ask for one made with --platform ${platform}, or run set-up online without --from.`,
    );
  return {
    folder,
    manifest,
    lacks,
    filesIn: (subfolder) => [...sums.keys()].filter((file) => file.startsWith(`${subfolder}/`)),
    pythonVersions() {
      if (!manifest.platforms[platform]) throw lacks(`packages for ${platform}`);
      return manifest.platforms[platform].python;
    },
    async verified(files) {
      const status = statusLine();
      for (const file of files) {
        status.show(`Checking ${file}`);
        const path = join(folder, file);
        const found = sums.has(file) && existsSync(path) && (await sha256Of(path));
        if (found === sums.get(file)) continue;
        status.end();
        throw new WorkbookError(
          `${path} is ${found ? "damaged: its checksum is wrong" : "missing"}.`,
          COPY_AGAIN,
        );
      }
      status.end();
      return files.map((file) => join(folder, file));
    },
  };
}

function readManifest(folder: string): PackManifest {
  const file = join(folder, "pack.json");
  if (!existsSync(file))
    throw new WorkbookError(
      `${folder} is not a class pack.`,
      "Give --from the folder that holds pack.json.",
    );
  const manifest = parseObject(readFileSync(file, "utf8")) as PackManifest | undefined;
  if (manifest?.version === 1 && manifest.platforms) return manifest;
  throw new WorkbookError(
    `${file} is damaged, or comes from a newer version of the course.`,
    COPY_AGAIN,
  );
}

function readSums(folder: string): Map<string, string> {
  const file = join(folder, "SHA256SUMS");
  if (!existsSync(file)) throw new WorkbookError(`${file} is missing.`, COPY_AGAIN);
  const sums = parseSums(readFileSync(file, "utf8"));
  // These names become paths in the cache.
  const stray = [...sums.keys()].find((name) => /(^|\/)\.\.(\/|$)|^\/|[\\:]/.test(name));
  if (stray)
    throw new WorkbookError(`${file} names ${stray}, which is outside the pack.`, COPY_AGAIN);
  return sums;
}

/** Reads the output of sha256sum, as checksums by file name. */
export function parseSums(text: string): Map<string, string> {
  const lines = text.matchAll(/^\uFEFF?([0-9a-f]{64}) [ *](?:\.\/)?(.+?)\r?$/gm);
  return new Map([...lines].map(([, sum, file]) => [file, sum]));
}

/** Puts the pack's Transformers.js models into the cache. */
export async function copyModels(pack: Pack): Promise<void> {
  for (const file of pack.filesIn("models")) {
    const target = join(settings.cacheDir, file);
    if (existsSync(target)) continue;
    const [source] = await pack.verified([file]);
    await copyWhole(source, target);
  }
}

const extraFolder = (archive: string): string =>
  join(settings.cacheDir, archive.replace(/\.tgz$/, ""));

/** The pack's archives of the capstone's parts that the cache does not have yet. */
export const missingExtras = (pack: Pack): string[] =>
  pack.filesIn("extras").filter((file) => !isInstalled(extraFolder(file)));

export async function copyExtras(pack: Pack): Promise<void> {
  await copyModels(pack);
  for (const file of missingExtras(pack)) {
    const [archive] = await pack.verified([file]);
    const folder = extraFolder(file);
    const draft = `${folder}.part`;
    await rm(draft, { recursive: true, force: true });
    await extractTar(createReadStream(archive), draft);
    await rm(folder, { recursive: true, force: true });
    await rename(draft, folder);
  }
}

/** Copies under another name first, so that a file which exists is complete. */
export async function copyWhole(source: string, target: string): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  await copyFile(source, `${target}.part`);
  await rename(`${target}.part`, target);
}
