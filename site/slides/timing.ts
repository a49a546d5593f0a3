// Shares a lesson's minutes among its slides.
import type { Slide } from "./slide.ts";

/** The part of a lesson in which the room works and the instructor is silent. */
const EXERCISE_SHARE = 0.36;

/** The seconds of each slide. They add up to the lesson's minutes. */
export function secondsOf(slides: Pick<Slide, "kind" | "weight">[], minutes: number): number[] {
  const exercises = slides.filter(({ kind }) => kind === "exercise").length;
  const share = exercises && (minutes * EXERCISE_SHARE) / exercises;
  // A timer starts on a whole minute, unless the lesson is too short for that.
  const timer = share >= 1 ? Math.round(share) * 60 : Math.floor(share * 60);
  const weights = slides.map(({ kind, weight = 1 }) => (kind === "exercise" ? 0 : weight));
  let seconds = minutes * 60 - timer * exercises;
  let weight = weights.reduce((sum, each) => sum + each, 0);
  return slides.map(({ kind }, i) => {
    if (kind === "exercise") return timer;
    const own = weights[i] && Math.round((seconds * weights[i]) / weight);
    seconds -= own;
    weight -= weights[i];
    return own;
  });
}

/** Such as "Start at minute 12 of 45, and take about 1½ min." */
export function describeTiming(start: number, seconds: number, minutes: number): string {
  if (seconds === 0) return "Within the exercise's time.";
  const halves = Math.max(1, Math.round(seconds / 30));
  const length = `${Math.floor(halves / 2) || ""}${halves % 2 ? "½" : ""}`;
  return `Start at minute ${Math.round(start / 60)} of ${minutes}, and take about ${length} min.`;
}
