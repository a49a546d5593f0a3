// Makes every slide fit, by measuring it in this browser with this machine's fonts. A slide takes
// the largest of three text sizes at which it fits. If it fits at none, it goes on on the next.
import { cutAt, findCut } from "./cut.ts";

const SIZES = ["large", "medium", "small"];
/** No slide becomes more than this many. */
const MOST_PARTS = 8;
/** Room for the padding and borders that close a block below its cut. */
const MARGIN_PX = 12;
const AIR_PX = 12;

const bodyOf = (section: HTMLElement) => section.querySelector<HTMLElement>(".body")!;

const isTooTall = (body: HTMLElement) => body.scrollHeight > body.clientHeight;

const wideTables = (body: HTMLElement) =>
  [...body.querySelectorAll(".scroll:has(table)")].filter(
    (box) => box.scrollWidth > box.clientWidth,
  );

const hasWrappedLine = (code: HTMLElement) =>
  [...code.querySelectorAll<HTMLElement>(".line")].some(
    (line) => line.offsetHeight > 1.5 * parseFloat(getComputedStyle(line).lineHeight),
  );

/** Larger text is not worth a slide that is full to its edges. */
const isCrowded = (body: HTMLElement) =>
  parseFloat(getComputedStyle(body, "::after").height) < AIR_PX;

function chooseSize(section: HTMLElement, sizes: string[]): void {
  const body = bodyOf(section);
  for (const [i, size] of sizes.entries()) {
    section.dataset.size = size;
    // Long lines of code make the code smaller, but not the words around it.
    for (const code of body.querySelectorAll<HTMLElement>(".code, .terminal")) {
      for (code.dataset.size of sizes.slice(i)) if (!hasWrappedLine(code)) break;
    }
    if (!isCrowded(body) && wideTables(body).length === 0) return;
  }
  for (const box of wideTables(body)) box.classList.add("squeezed");
}

/** Moves what does not fit into a new slide, which is returned. */
function split(section: HTMLElement): HTMLElement | undefined {
  const body = bodyOf(section);
  const { top, bottom, height } = body.getBoundingClientRect();
  let place = findCut(body, bottom - MARGIN_PX, height);
  if (!place) return undefined;
  const isWithinBlock = place.node !== body;
  if (isWithinBlock && body.scrollHeight < 1.5 * height) {
    // Two halves, rather than a full slide and then a line or two.
    place = findCut(body, top + body.scrollHeight * 0.62, height) ?? place;
  }
  const rest = document.createDocumentFragment();
  rest.append(...cutAt(body, place));
  const next = section.cloneNode(true) as HTMLElement;
  bodyOf(next).replaceChildren(rest);
  section.after(next);
  // The parts of one block keep one size. A block that stands alone may grow again.
  for (const part of [section, next]) part.toggleAttribute("data-cut", isWithinBlock);
  return next;
}

function fit(section: HTMLElement): HTMLElement[] {
  const parts = [section];
  for (let i = 0; i < parts.length; i++) {
    const part = parts[i];
    const sizes = () => (part.hasAttribute("data-cut") ? SIZES.slice(-1) : SIZES);
    chooseSize(part, sizes());
    while (isTooTall(bodyOf(part))) {
      const next = split(part);
      if (!next) break;
      parts.splice(i + 1, 0, next);
      for (const extra of parts.splice(MOST_PARTS)) {
        extra.remove();
        section.toggleAttribute("data-shortened", true);
      }
      chooseSize(part, sizes());
    }
  }
  return parts;
}

/** Returns the slides that each written slide became. */
export function fitSlides(): HTMLElement[][] {
  const page = document.documentElement;
  page.classList.add("measuring");
  const groups = [...document.querySelectorAll<HTMLElement>(".slides > section")].map((section) => {
    const parts = fit(section);
    const isShortened = section.hasAttribute("data-shortened");
    const seconds = Number(section.dataset.timing) / parts.length;
    parts.forEach((part, i) => {
      part.dataset.timing = String(Math.round(seconds));
      part.toggleAttribute("data-shortened", isShortened && i === parts.length - 1);
      const topic = part.querySelector<HTMLElement>("header .topic");
      if (topic && parts.length > 1) topic.dataset.part = `${i + 1} of ${parts.length}`;
    });
    return parts;
  });
  page.classList.remove("measuring");
  groups.flat().forEach((section, i, all) => {
    section.querySelector("footer .page")!.textContent = `${i + 1} / ${all.length}`;
  });
  return groups;
}
