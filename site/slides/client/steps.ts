// Turns a slide's `data-appear` and `data-lit` marks into reveal.js fragments, once it has been
// fitted, so that the steps of a slide that was split end up on the right parts.

const all = (section: HTMLElement, selector: string) => [
  ...section.querySelectorAll<HTMLElement>(selector),
];

const litIn = ({ dataset }: HTMLElement): number[] => dataset.lit?.split(" ").map(Number) ?? [];

/** A slide never opens empty: if all of it is to appear, the first piece is there from the start. */
function openingStep(section: HTMLElement): number {
  const first = all(section, ".body [data-appear]").at(0);
  if (!first) return 0;
  const range = new Range();
  range.setStart(section.querySelector(".body")!, 0);
  range.setEndBefore(first);
  return range.toString().trim() ? 0 : Number(first.dataset.appear);
}

export function addSteps(section: HTMLElement): void {
  const opening = section.dataset.kind === "quiz" ? 0 : openingStep(section);
  const steps = new Set([
    ...all(section, "[data-lit]").flatMap(litIn),
    ...all(section, "[data-appear]").map(({ dataset }) => Number(dataset.appear)),
  ]);
  section.dataset.opening = String(opening);
  for (const step of [...steps].filter((step) => step > opening).sort((a, b) => a - b)) {
    const marker = document.createElement("span");
    marker.className = "fragment";
    marker.dataset.step = String(step);
    section.append(marker);
  }
}

/** The step that reveal.js has reached on this slide. */
export const stepOf = (section: HTMLElement): number =>
  Number(all(section, ".fragment.visible").at(-1)?.dataset.step ?? section.dataset.opening);

export function showStep(section: HTMLElement, step: number): void {
  for (const element of all(section, "[data-appear]")) {
    element.classList.toggle("waiting", Number(element.dataset.appear) > step);
  }
  const lit = all(section, "[data-lit]").filter((element) =>
    element.classList.toggle("lit", litIn(element).includes(step)),
  );
  section.classList.toggle("has-lit", lit.length > 0);
}
