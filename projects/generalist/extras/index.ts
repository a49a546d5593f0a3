// The capstone's heavy parts. Each installs into the cache on first use, or by `setup --all`.
import type { Extra } from "./install.ts";
import { packageExtra } from "./packages.ts";
import { programExtra } from "./programs.ts";
import { whisperExtra } from "./whisper.ts";

export type { Extra } from "./install.ts";
export { packageFolder, requireExtra } from "./packages.ts";

export const EXTRAS: readonly Extra[] = [
  packageExtra("pyodide"),
  packageExtra("sql"),
  packageExtra("tesseract"),
  whisperExtra,
  programExtra("ffmpeg"),
  programExtra("yt-dlp"),
  programExtra("stockfish"),
];
