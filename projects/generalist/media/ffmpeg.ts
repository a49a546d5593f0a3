// ffmpeg turns any recording into the two things that models take: samples and pictures.
import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { formatBytes } from "../../../lib/kit/system/meter.ts";
import { program } from "../extras/programs.ts";
import { RunError, runProgram } from "../../../lib/kit/system/run-program.ts";

export const LIMITS = { seconds: 3 * 3600, bytes: 4e9 };
/** Samples a second. Whisper was trained on this rate, and hears any other as nonsense. */
export const SAMPLE_RATE = 16_000;

/** Recordings only. ffmpeg would also follow a playlist, to other files or to the network. */
const FORMATS =
  "wav,w64,mp3,mov,ogg,flac,aac,ac3,aiff,caf,amr,au,asf,wv,matroska,avi,flv,mpeg,mpegts,mpegvideo,gif";

const inputFlags = (path: string): string[] => [
  ...["-v", "error", "-protocol_whitelist", "file", "-format_whitelist", FORMATS],
  ...["-i", `file:${resolve(path)}`],
];

async function runOn(path: string, words: string[]): Promise<Buffer> {
  try {
    return await runProgram(words, { capture: true, seconds: 1200, maxBytes: 100e6 });
  } catch (cause) {
    if (!(cause instanceof RunError)) throw cause;
    const reason = cause.message.replaceAll(`file:${resolve(path)}: `, "").replace(/\[.*?\] /g, "");
    throw new WorkbookError(
      `${path} cannot be read as sound or video (${reason}).`,
      "If a player can open it, export it as MP3 or MP4.",
      { cause },
    );
  }
}

/** Runs ffmpeg on a file, and returns what it wrote to its standard output. */
export async function ffmpeg(path: string, before: string[], after: string[]): Promise<Buffer> {
  return runOn(path, [
    ...(await program("ffmpeg")),
    "-nostdin",
    ...before,
    ...inputFlags(path),
    ...after,
  ]);
}

async function ffprobe(): Promise<string> {
  const [ffmpeg] = await program("ffmpeg");
  const beside = join(dirname(ffmpeg), basename(ffmpeg).replace("ffmpeg", "ffprobe"));
  if (existsSync(beside)) return beside;
  throw new WorkbookError(
    `ffprobe is missing beside ${ffmpeg}.`,
    "Install the whole ffmpeg package.",
  );
}

async function checkFile(path: string): Promise<void> {
  const file = await stat(path).catch(() => undefined);
  if (!file?.isFile()) throw new WorkbookError(`There is no file at ${path}.`, "Check its name.");
  if (file.size === 0) throw new WorkbookError(`${path} is empty.`, "Copy or download it again.");
  if (file.size > LIMITS.bytes) {
    const problem = `${path} is ${formatBytes(file.size)}, and the limit is ${formatBytes(LIMITS.bytes)}.`;
    throw new WorkbookError(problem, "Cut out the part that matters.");
  }
}

/** A browser's recorder writes no length into its files, so it has to be counted. */
async function countSeconds(path: string): Promise<number> {
  const progress = await ffmpeg(path, ["-progress", "pipe:1"], ["-c", "copy", "-f", "null", "-"]);
  return Number([...progress.toString().matchAll(/^out_time_us=(\d+)/gm)].at(-1)?.[1] ?? 0) / 1e6;
}

export interface Recording {
  seconds: number;
  hasSound: boolean;
  /** A screen recorder may keep the microphone and the computer's own sound apart. */
  soundTracks: number;
  /** An album's cover does not count. */
  hasVideo: boolean;
}

/** What a file holds, judged by its bytes. It throws for a file beyond the limits. */
export async function probe(path: string): Promise<Recording> {
  await checkFile(path);
  const entries = "format=duration:stream=codec_type:stream_disposition=attached_pic";
  const words = [await ffprobe(), ...inputFlags(path), "-show_entries", entries, "-of", "json"];
  const { format, streams = [] } = JSON.parse((await runOn(path, words)).toString()) as {
    format?: { duration?: string };
    streams?: { codec_type?: string; disposition?: { attached_pic?: number } }[];
  };
  const seconds = Number(format?.duration) || (await countSeconds(path));
  if (seconds > LIMITS.seconds) {
    const problem = `${path} lasts ${clock(seconds)}, and the limit is ${clock(LIMITS.seconds)}.`;
    throw new WorkbookError(problem, "Cut out the part that matters.");
  }
  const soundTracks = streams.filter((stream) => stream.codec_type === "audio").length;
  return {
    seconds,
    hasSound: soundTracks > 0,
    soundTracks,
    hasVideo: streams.some((one) => one.codec_type === "video" && !one.disposition?.attached_pic),
  };
}

/** Up to `seconds` of a file's sound, in one channel, as numbers from -1 to 1. Tracks count from 0. */
export async function readSound(
  path: string,
  from = 0,
  seconds = 600,
  track?: number,
): Promise<Float32Array> {
  const chosen = track === undefined ? ["-vn"] : ["-map", `0:a:${track}`];
  const format = [...chosen, "-ac", "1", "-ar", `${SAMPLE_RATE}`, "-f", "f32le", "-"];
  const bytes = await ffmpeg(path, from ? ["-ss", from.toFixed(4)] : [], [
    "-t",
    `${seconds}`,
    ...format,
  ]);
  return new Float32Array(Uint8Array.from(bytes).buffer);
}

/** 75 seconds are "1:15". */
export function clock(seconds: number): string {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(
    Math.floor,
  );
  const two = (value: number): string => String(value).padStart(2, "0");
  return hours ? `${hours}:${two(minutes)}:${two(rest)}` : `${minutes}:${two(rest)}`;
}
