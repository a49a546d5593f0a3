import { updateProgress, watchProgress, type Progress } from "./progress-store.ts";

const all = (selector: string, within: ParentNode = document) => [
  ...within.querySelectorAll<HTMLElement>(selector),
];

function show({ finished }: Progress): void {
  for (const item of all("[data-lesson]")) {
    const isDone = item.classList.toggle("done", finished.includes(item.dataset.lesson!));
    item.querySelector("a")!.title = isDone ? "Finished" : "";
  }
  for (const part of all("[data-part]")) {
    const tally = `· ${all(".done", part).length} of ${all("[data-lesson]", part).length} done`;
    part.querySelector("[data-tally]")!.textContent = tally;
  }
  for (const button of all("[data-finish]")) {
    button.setAttribute("aria-pressed", String(finished.includes(button.dataset.finish!)));
  }
  const start = document.querySelector<HTMLAnchorElement>("[data-continue]");
  const next = document.querySelector("[data-lesson]:not(.done)");
  if (start && next) {
    const verb = all(".done").length > 0 ? "Go on" : "Start";
    start.href = next.querySelector("a")!.href;
    start.textContent = `${verb} with lesson ${next.querySelector(".stop")!.textContent}`;
  }
}

export function mountProgress(): void {
  watchProgress(show);
  for (const button of all("[data-finish]")) {
    const slug = button.dataset.finish!;
    button.addEventListener("click", () =>
      updateProgress((progress) => {
        const others = progress.finished.filter((each) => each !== slug);
        progress.finished = others.length < progress.finished.length ? others : [...others, slug];
      }),
    );
  }
}
