// `npm pack` leaves these out whatever package.json says, so they travel under other names.
import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";

export const DROPPED = ["package-lock.json", ".npmrc", ".gitignore"];

/** @param {string} name */
export const keptCopy = (name) =>
  join(import.meta.dirname, "kept", `${name.replace(/^\./, "")}.kept`);

export function keepDroppedFiles() {
  mkdirSync(join(import.meta.dirname, "kept"), { recursive: true });
  for (const name of DROPPED) {
    const original = join(import.meta.dirname, "..", "..", name);
    if (existsSync(original)) copyFileSync(original, keptCopy(name));
  }
}
