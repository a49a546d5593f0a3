// The site's run player, driven by the deck's steps, so that a clicker works it.
import { light } from "../../client/run-player.ts";

/** The steps of a run come after those of its code. */
const FIRST_STEP = 1000;

/** Every frame of each run, whichever slide it ends up on. */
const runs: HTMLElement[][] = [];

/** Call before the slides are fitted. */
export function prepareRuns(): void {
  let step = FIRST_STEP;
  for (const figure of document.querySelectorAll<HTMLElement>(".run")) {
    figure.dataset.run = String(runs.length);
    const frames = [...figure.querySelectorAll<HTMLElement>(".run-step")];
    frames.forEach((frame, i) => {
      frame.dataset.frame = String(i);
      if (i > 0) frame.dataset.appear = String(step++);
    });
    runs.push(frames);
  }
}

/** A graph that is too large to read whole is shown through a window, which follows the run. */
function follow(svg: SVGSVGElement): void {
  const active = svg.querySelector(".node.active");
  const toUnits = svg.getScreenCTM()?.inverse();
  if (!active || !toUnits) return;
  const { x, y, width, height } = active.getBoundingClientRect();
  const centre = new DOMPoint(x + width / 2, y + height / 2).matrixTransform(toUnits);
  const whole = svg.getBBox();
  const view = svg.viewBox.baseVal;
  const within = (wanted: number, start: number, length: number, window: number) =>
    Math.max(start - 2, Math.min(wanted - window / 2, start + length + 2 - window));
  if (whole.width > view.width) view.x = within(centre.x, whole.x, whole.width, view.width);
  if (whole.height > view.height) view.y = within(centre.y, whole.y, whole.height, view.height);
}

/** Lights the graph up to the last frame that the slide shows. */
export function showRuns(section: HTMLElement): void {
  for (const figure of section.querySelectorAll<HTMLElement>(".run")) {
    const frames = [...figure.querySelectorAll<HTMLElement>(".run-step")];
    const current = frames.findLast(({ classList }) => !classList.contains("waiting"));
    if (!current) continue;
    for (const frame of frames) frame.classList.toggle("current", frame === current);
    light(figure, runs[Number(figure.dataset.run)], Number(current.dataset.frame));
    const svg = figure.querySelector("svg");
    if (svg) follow(svg);
  }
}
