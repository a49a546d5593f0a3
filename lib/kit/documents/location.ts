// Where an indexed file is, in a form that outlasts a move of the course's folder.
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, isAbsolute, join, relative, resolve, sep } from "node:path";
import { codeOf } from "../system/errors.ts";
import { root } from "../system/settings.ts";
import type { DocumentFile } from "./list.ts";
import type { Entry } from "./store.ts";

/** A file inside the course moves with it. Any other stays where it is. */
export function storedPath(path: string): string {
  const inside = relative(realpathSync.native(root), path);
  return inside.split(sep)[0] === ".." || isAbsolute(inside) ? path : inside;
}

export const pathOf = ({ path }: Entry): string => resolve(realpathSync.native(root), path);

/** Only "no such file" counts. A file that may not be looked at just now keeps its place. */
export function isGone(entry: Entry): boolean {
  try {
    return !statSync(pathOf(entry));
  } catch (error) {
    return codeOf(error) === "ENOENT";
  }
}

/**
 * The entries that `top` had under an earlier path, each with the path that it would have now. That
 * path is gone, and had the same name or mostly the same files. Release 0.1.0 stored every path
 * relative to the course, so a move of the course looks like this too.
 */
export function movedEntries(
  entries: Entry[],
  top: string,
  hashes: Map<DocumentFile, string>,
): Map<Entry, string> {
  const moved = new Map<Entry, string>();
  const gone = entries.filter(isGone).map((entry) => ({ entry, path: pathOf(entry) }));
  const earlier = new Map<string, { shared: number; isProven: boolean }>();
  for (const [file, hash] of hashes) {
    const tail = file.path.slice(top.length);
    if (!file.path.startsWith(top)) continue;
    for (const { entry, path } of gone.filter((one) => one.path.endsWith(tail))) {
      const old = path.slice(0, path.length - tail.length);
      // Names alone prove nothing: an unplugged drive is gone too, and may have the same ones.
      const steps = entry.path.split(sep);
      const named = steps.filter((step) => step !== "..").join(sep);
      const isLegacy = steps[0] === ".." && file.path.endsWith(sep + named);
      const isProven = isLegacy || (tail !== "" && entry.hash === hash);
      const before = earlier.get(old) ?? { shared: 0, isProven };
      earlier.set(old, { shared: before.shared + 1, isProven: before.isProven || isProven });
    }
  }
  for (const [old, { shared, isProven }] of earlier) {
    const held = gone.filter(({ path }) => path === old || path.startsWith(old + sep));
    const isAlike = basename(old) === basename(top) || shared >= held.length / 2;
    if (!isProven || !isAlike || existsSync(old)) continue;
    for (const { entry, path } of held) moved.set(entry, join(top, path.slice(old.length)));
  }
  return moved;
}
