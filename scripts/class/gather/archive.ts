import { existsSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { create } from "tar";

/** Packs a folder's contents as the tarball `file`, unless that exists. One that exists is whole. */
export async function archiveOnce(
  folder: string,
  file: string,
  options: { level?: number; filter: (path: string) => boolean },
): Promise<void> {
  if (existsSync(file)) return;
  mkdirSync(dirname(file), { recursive: true });
  const { level, filter } = options;
  const part = `${file}.part`;
  await create(
    { cwd: folder, file: part, gzip: level ? { level } : true, portable: true, filter },
    readdirSync(folder),
  );
  renameSync(part, file);
}
