// Chooses the few frames of a video that are worth looking at.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ffmpeg, probe } from "./ffmpeg.ts";

export interface Frame {
  /** When this view begins, in seconds. */
  start: number;
  path: string;
}

export const MAX_FRAMES = 12;
/** Longer than the gap between two key frames. */
const RUN_UP_SECONDS = 60;
const GLIMPSE = { width: 160, height: 90, perSecond: 2, most: 600 };

/** Small grey copies, evenly spaced. They are cheap to compare. */
export async function glimpse(
  path: string,
  seconds: number,
): Promise<{ perSecond: number; frames: Uint8Array[] }> {
  const { width, height, most } = GLIMPSE;
  const perSecond = Math.min(GLIMPSE.perSecond, most / seconds);
  // Decoding every frame of a long video takes minutes. Its key frames take seconds.
  const hurry = perSecond < 1 ? ["-skip_frame", "nokey"] : [];
  const filter = `fps=${perSecond}:round=up,scale=${width}:${height}:flags=area,format=gray`;
  const bytes = await ffmpeg(path, hurry, [
    "-an",
    "-vf",
    filter,
    "-frames:v",
    `${most + 1}`,
    "-f",
    "rawvideo",
    "-",
  ]);
  const size = width * height;
  const frames = Array.from({ length: Math.floor(bytes.length / size) }, (_, i) =>
    bytes.subarray(i * size, (i + 1) * size),
  );
  return { perSecond, frames };
}

/** One changed digit on a slide is enough. The noise of compression is not. */
function differ(a: Uint8Array, b: Uint8Array): boolean {
  let changed = 0;
  for (let i = 0; i < a.length; i++) if (Math.abs(a[i] - b[i]) > 30) changed++;
  return changed >= 5;
}

/** Runs of glimpses that show the same, as [first, last]. Of too many, some from all through. */
export function stillRuns(
  frames: Uint8Array[],
  limit: number,
): { runs: [number, number][]; all: number } {
  const runs: [number, number][] = [];
  frames.forEach((frame, i) => {
    const run = runs.at(-1);
    if (run && !differ(frames[run[0]], frame)) run[1] = i;
    else runs.push([i, i]);
  });
  if (runs.length <= limit) return { runs, all: runs.length };
  const length = ([first, last]: [number, number]): number => last - first;
  const chosen = Array.from({ length: limit }, (_, k) => {
    const group = runs.slice(
      Math.floor((k * runs.length) / limit),
      Math.floor(((k + 1) * runs.length) / limit),
    );
    return group.reduce((longest, run) => (length(run) > length(longest) ? run : longest));
  });
  return { runs: chosen, all: runs.length };
}

/** Saves the frame at `at` seconds, decoding from `runUp` seconds before it. */
async function saveFrame(path: string, file: string, at: number, runUp: number): Promise<void> {
  const seek = (seconds: number): string[] => (seconds > 0 ? ["-ss", seconds.toFixed(3)] : []);
  const picture = [
    "-an",
    "-frames:v",
    "1",
    "-vf",
    "scale='min(1920,iw*sar)':'ow/dar'",
    "-q:v",
    "2",
  ];
  await ffmpeg(path, seek(at - runUp), [
    ...seek(runUp),
    ...picture,
    "-update",
    "1",
    "-y",
    `file:${file}`,
  ]);
}

/** Saves a frame for each different view into `folder`. `views` counts those left out too. */
export async function sampleFrames(
  path: string,
  folder: string,
  limit = MAX_FRAMES,
  seconds?: number,
): Promise<{ frames: Frame[]; views: number }> {
  const { perSecond, frames: glimpses } = await glimpse(
    path,
    seconds ?? (await probe(path)).seconds,
  );
  const { runs, all } = stillRuns(glimpses, limit);
  const frames: Frame[] = [];
  for (const [first, last] of runs) {
    const file = join(folder, `frame-${first}.jpg`);
    // From the middle of the run, well clear of any fade.
    const at = Math.floor((first + last) / 2) / perSecond;
    await saveFrame(path, file, at, 0);
    // A camcorder's stream has no index, so a jump can land past the last key frame.
    if (!existsSync(file)) await saveFrame(path, file, at, Math.min(at, RUN_UP_SECONDS));
    if (existsSync(file)) frames.push({ start: first / perSecond, path: file });
  }
  return { frames, views: all };
}
