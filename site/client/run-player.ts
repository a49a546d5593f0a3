// Steps through the still picture that render/run-player.ts wrote.
import type { EdgeData } from "../../lib/kit/figures/data.ts";

const STEP_MS = 1700;
/** How many steps' time an autoplaying run rests on its end. */
const REST = 3;

export interface RunPlayer {
  /** The number of frames: the input, each step, and the end. */
  length: number;
  show(frame: number): void;
}

/** Marks the nodes and edges up to `index` as "taken", and those of that frame as "active". */
export function light(figure: HTMLElement, frames: HTMLElement[], index: number): void {
  for (const shape of figure.querySelectorAll<SVGElement>(".run-graph :is(.node, .edge)")) {
    const { node, from, to } = shape.dataset;
    const isIn = ({ dataset }: HTMLElement) =>
      node === undefined
        ? JSON.parse(dataset.edges!).some((edge: EdgeData) => edge.from === from && edge.to === to)
        : node === dataset.node;
    shape.classList.toggle("taken", frames.slice(0, index + 1).some(isIn));
    shape.classList.toggle("active", isIn(frames[index]));
  }
}

/** Unlike scrollIntoView, this never moves the page. */
function reveal({ offsetTop, offsetHeight }: HTMLElement, list: HTMLElement): void {
  list.scrollTop = Math.min(offsetTop, offsetTop + offsetHeight - list.clientHeight + 16);
}

/** On a phone, a wide graph shows only a part of itself. */
function centreActiveNode(graph: HTMLElement): void {
  const node = graph.querySelector(".node.active")?.getBoundingClientRect();
  const { left, width } = graph.getBoundingClientRect();
  if (node) graph.scrollLeft += node.left + node.width / 2 - (left + width / 2);
}

export function mountRunPlayer(figure: HTMLElement): RunPlayer {
  const list = figure.querySelector<HTMLElement>(".run-steps")!;
  const graph = figure.querySelector<HTMLElement>(".run-graph")!;
  const frames = [...list.children] as HTMLElement[];
  const status = figure.querySelector(".run-status")!;
  const [back, next, play] = figure.querySelectorAll<HTMLElement>("[data-step]");
  const last = frames.length - 1;
  let index = 0;
  let timer: number | undefined;

  function show(wanted: number): void {
    const previous = index;
    index = Math.max(0, Math.min(last, wanted));
    frames.forEach((frame, i) => {
      frame.classList.toggle("current", i === index);
      frame.classList.toggle("later", i > index);
    });
    light(figure, frames, index);
    // A disabled button would drop the keyboard's focus.
    back.setAttribute("aria-disabled", String(index === 0));
    next.setAttribute("aria-disabled", String(index === last));
    status.textContent = `${index + 1} of ${frames.length}: ${frames[index].querySelector("b")!.textContent}`;
    // Measuring makes the browser lay out the page, which a player that has just loaded can spare.
    if (index === previous) return;
    reveal(frames[index], list);
    centreActiveNode(graph);
  }

  function pause(): void {
    clearInterval(timer);
    timer = undefined;
    play.textContent = "Play";
    status.setAttribute("aria-live", "polite");
  }

  function start(repeat: boolean): void {
    let position = index === last ? 0 : index;
    show(position);
    play.textContent = "Pause";
    status.setAttribute("aria-live", "off");
    timer = window.setInterval(() => {
      position = (position + 1) % (frames.length + REST);
      show(position);
      if (index === last && !repeat) pause();
    }, STEP_MS);
  }

  function go(frame: number): void {
    pause();
    show(frame);
  }

  back.addEventListener("click", () => go(index - 1));
  next.addEventListener("click", () => go(index + 1));
  play.addEventListener("click", () => (timer === undefined ? start(false) : pause()));
  // A click anywhere on the figure gives it the arrow keys.
  figure.tabIndex = -1;
  figure.addEventListener("keydown", (event) => {
    const frame = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: last }[event.key];
    if (frame === undefined || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    event.stopPropagation();
    go(frame);
  });

  new ResizeObserver(() => centreActiveNode(graph)).observe(graph);

  const autoplay = figure.dataset.run === "autoplay";
  if (autoplay && !matchMedia("(prefers-reduced-motion: reduce)").matches) start(true);
  else show(autoplay ? last : 0);
  return { length: frames.length, show: go };
}
