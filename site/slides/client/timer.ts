// An exercise's countdown. It reads the clock, so it runs on while other slides are shown.

export interface Timer {
  /** Starts it, unless it has been started before. */
  begin(): void;
  toggle(): void;
  reset(): void;
  add(seconds: number): void;
}

const TICK_MS = 250;

function createTimer(faces: HTMLElement[]): Timer {
  let length = Number(faces[0].dataset.seconds) * 1000;
  let spent = 0;
  let since: number | undefined;
  let ticker: number | undefined;
  let hasBegun = false;

  const left = () => Math.max(0, length - spent - (since === undefined ? 0 : Date.now() - since));

  function show(): void {
    const seconds = Math.ceil(left() / 1000);
    const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    const state =
      seconds === 0 ? "over" : since !== undefined ? "running" : hasBegun ? "paused" : "ready";
    for (const face of faces) {
      face.textContent = time;
      face.dataset.state = state;
      face.style.setProperty("--left", String(left() / length || 0));
      face.ariaLabel = `Timer, ${state}: ${time}`;
    }
  }

  function run(running: boolean): void {
    spent = length - left();
    since = running ? Date.now() : undefined;
    hasBegun ||= running;
    clearInterval(ticker);
    if (running) ticker = window.setInterval(show, TICK_MS);
    show();
  }

  show();
  return {
    begin: () => void (hasBegun || run(true)),
    toggle: () => run(since === undefined),
    reset() {
      run(false);
      [spent, hasBegun] = [0, false];
      show();
    },
    add(seconds) {
      // Time past zero is forgotten first, so that one more minute is a whole one.
      run(since !== undefined);
      length = Math.max(spent, length + seconds * 1000);
      show();
    },
  };
}

/** Returns a way to find the timer that a slide shows. */
export function mountTimers(): (section: HTMLElement) => Timer | undefined {
  const faces = [...document.querySelectorAll<HTMLElement>("[data-timer]")];
  const timers = new Map<string | undefined, Timer>();
  for (const face of faces) {
    const id = face.dataset.timer;
    const timer =
      timers.get(id) ?? createTimer(faces.filter(({ dataset }) => dataset.timer === id));
    timers.set(id, timer);
    face.addEventListener("click", () => {
      timer.toggle();
      // With the focus here, the space bar would both pause the timer and turn the slide.
      face.blur();
    });
  }
  return (section) => timers.get(section.querySelector<HTMLElement>("[data-timer]")?.dataset.timer);
}
