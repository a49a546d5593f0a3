// Whisper hears 30 seconds at a time. Cutting a recording in its pauses keeps every word whole.
import { SAMPLE_RATE } from "./ffmpeg.ts";

/** The root mean square of the samples: 0 for silence, and about 0.1 for speech. */
export function loudness(samples: Float32Array): number {
  const energy = samples.reduce((sum, sample) => sum + sample * sample, 0);
  return Math.sqrt(energy / (samples.length || 1));
}

/** How many samples to take next: all, or up to the quietest moment from 18 to 28 seconds. */
export function nextCut(samples: Float32Array): number {
  if (samples.length <= 28 * SAMPLE_RATE) return samples.length;
  const moment = 0.3 * SAMPLE_RATE;
  let quietest = { at: 0, level: Infinity };
  for (let at = 18 * SAMPLE_RATE; at + moment <= 28 * SAMPLE_RATE; at += moment / 3) {
    const level = loudness(samples.subarray(at, at + moment));
    if (level <= quietest.level) quietest = { at, level };
  }
  return quietest.at + moment / 2;
}

/** The stretch from the first sound to the last, in samples. Undefined if there is none. */
export function audiblePart(samples: Float32Array): { from: number; to: number } | undefined {
  const isAudible = (sample: number): boolean => Math.abs(sample) > 0.002;
  const first = samples.findIndex(isAudible);
  if (first < 0) return undefined;
  const margin = SAMPLE_RATE / 4;
  return {
    from: Math.max(0, first - margin),
    to: Math.min(samples.length, samples.findLastIndex(isAudible) + margin),
  };
}
