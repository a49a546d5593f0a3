// The capstone's heavy parts. Each installs into the cache on first use, or by `setup --all`.
import type { Extra } from "../../../lib/kit/services/extras/install.ts";
import { packageExtra } from "../../../lib/kit/services/extras/packages.ts";
import { programExtra } from "./programs.ts";
import { whisperExtra } from "./whisper.ts";

export type { Extra } from "../../../lib/kit/services/extras/install.ts";
export { packageFolder, requireExtra } from "../../../lib/kit/services/extras/packages.ts";

export const EXTRAS: readonly Extra[] = [
  packageExtra("pyodide"),
  packageExtra("sql"),
  packageExtra("tesseract"),
  whisperExtra,
  programExtra("ffmpeg"),
  programExtra("yt-dlp"),
  programExtra("stockfish"),
];
