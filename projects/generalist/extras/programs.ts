// ffmpeg, yt-dlp and Stockfish: the learner's own if there is one, else one in the cache.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import {
  condaCreate,
  findConda,
  findOnPath,
  privatePython,
} from "../../../lib/kit/services/programs.ts";
import { runProgram } from "../../../lib/kit/system/run-program.ts";
import { settings } from "../../../lib/kit/system/settings.ts";
import {
  extraFolder,
  installExtra,
  isInstalled,
  type Extra,
} from "../../../lib/kit/services/extras/install.ts";
import { packageExtra, packageFolder } from "../../../lib/kit/services/extras/packages.ts";

export type ProgramName = "ffmpeg" | "yt-dlp" | "stockfish";

/** Where a program comes from when the learner has none. `install` gives the words that start it. */
interface Source extends Extra {
  isPossible(): boolean;
  install(): Promise<string[]>;
}

const AN_HOUR = { capture: true, seconds: 3600 };

/** Debian keeps Stockfish among its games, and an editor's kernel may lack Homebrew's PATH. */
const OFF_THE_PATH = ["/usr/games", "/opt/homebrew/bin", "/usr/local/bin"];

export function byHand(name: ProgramName, platform: string = process.platform): string {
  if (platform === "darwin") return `\`brew install ${name}\``;
  if (platform === "win32") return `\`winget install ${name}\`, then open a new terminal`;
  return `\`sudo apt install ${name}\`, or the same with your system's package manager`;
}

const isFile = (path: string): boolean =>
  statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

function learnersOwn(name: ProgramName): string | undefined {
  const named = name === "stockfish" ? settings.stockfishPath : undefined;
  if (named && !isFile(named)) {
    throw new WorkbookError(
      `STOCKFISH_PATH is ${named}, which is not a file.`,
      "Set it to the Stockfish program itself, or remove the setting.",
    );
  }
  return named ?? findOnPath(name) ?? OFF_THE_PATH.map((bin) => join(bin, name)).find(isFile);
}

function ffmpegFromConda(): Source {
  const name = "ffmpeg";
  const folder = extraFolder(name);
  const part = { name, bytes: 250e6, byHand: byHand(name) };
  const installed = (): string | undefined =>
    [`bin/${name}`, `Library/bin/${name}.exe`].map((file) => join(folder, file)).find(isFile);
  return {
    ...part,
    isPossible: () => findConda() !== undefined,
    isReady: () => isInstalled(folder),
    async install() {
      await installExtra(folder, part, async () => {
        await runProgram([...condaCreate(findConda()!, folder, name), "--quiet"], AN_HOUR);
        if (!installed()) throw new Error("conda-forge's package holds no such program");
      });
      return [installed()!];
    },
  };
}

/** Not pinned: video sites change so often that last season's yt-dlp no longer works. */
function ytDlpFromItsMakers(): Source {
  const folder = extraFolder("yt-dlp");
  const part = { name: "yt-dlp", bytes: 9e6, byHand: byHand("yt-dlp") };
  const python = (): string | undefined =>
    [privatePython(), findOnPath("python3"), findOnPath("python")].find((p) => p && existsSync(p));
  return {
    ...part,
    isPossible: () => python() !== undefined,
    isReady: () => isInstalled(folder) && python() !== undefined,
    async install() {
      const wanted = ["--target", folder, "--only-binary", ":all:", "yt-dlp[default]"];
      await installExtra(folder, part, async () => {
        const uv = findOnPath("uv");
        const pip = [python()!, "-I", "-m", "pip"];
        const hasPip = await runProgram([...pip, "--version"], AN_HOUR).catch(() => false);
        await (hasPip || !uv
          ? runProgram([...pip, "install", "--no-input", ...wanted], {
              ...AN_HOUR,
              env: { PIP_USER: "0" },
            })
          : runProgram([uv, "pip", "install", "--python", python()!, ...wanted], AN_HOUR));
      });
      return [python()!, "-I", join(folder, "yt_dlp", "__main__.py")];
    },
  };
}

/** conda-forge has no Stockfish. This is the same search with a smaller network, run by Node. */
const stockfishForNode = (): Source => ({
  ...packageExtra("stockfish"),
  isPossible: () => true,
  install: async () => [
    process.execPath,
    join(await packageFolder("stockfish"), "bin", "stockfish-19-lite-single.js"),
  ],
});

const SOURCES: Record<ProgramName, () => Source> = {
  ffmpeg: ffmpegFromConda,
  "yt-dlp": ytDlpFromItsMakers,
  stockfish: stockfishForNode,
};

/** The words that start a program. It is installed first if need be. */
export async function program(name: ProgramName): Promise<string[]> {
  const own = learnersOwn(name);
  if (own) return [own];
  const source = SOURCES[name]();
  if (source.isReady() || source.isPossible()) return source.install();
  throw new WorkbookError(`${name} is missing.`, `Install it: ${byHand(name)}.`);
}

export function programExtra(name: ProgramName): Extra {
  const { name: label, bytes } = SOURCES[name]();
  return {
    name: label,
    bytes,
    isReady() {
      try {
        return learnersOwn(name) !== undefined || SOURCES[name]().isReady();
      } catch {
        return false; // A wrong STOCKFISH_PATH, which `install` explains.
      }
    },
    install: () => program(name),
  };
}
