import Reveal from "reveal.js";
import Notes from "reveal.js/plugin/notes";
import { mountThemeSwitch } from "../../client/theme.ts";
import { fitSlides } from "./fit.ts";
import { prepareRuns, showRuns } from "./run.ts";
import { addSteps, showStep, stepOf } from "./steps.ts";
import { mountTimers } from "./timer.ts";

const page = document.documentElement;
const query = new URLSearchParams(location.search);
const isPrinting = query.has("print-pdf");

const button = (name: string) => document.querySelector<HTMLElement>(`[data-${name}]`)!;

function show(section: HTMLElement, step: number): void {
  showStep(section, step);
  showRuns(section);
}

/** On paper a slide shows everything at once, but a question comes a page before its answer. */
function prepareToPrint(sections: HTMLElement[]): void {
  for (const section of sections) {
    if (section.dataset.kind !== "quiz") {
      show(section, Infinity);
      continue;
    }
    if (section.querySelector(".choices")) {
      const question = section.cloneNode(true) as HTMLElement;
      question.querySelector(".notes")?.remove();
      section.before(question);
      show(question, 0);
    }
    show(section, 1);
  }
}

async function start(): Promise<void> {
  for (const picture of document.images) picture.loading = "eager";
  // Nothing on a slide scrolls, so nothing needs the focus for that.
  for (const box of document.querySelectorAll("[tabindex]")) box.removeAttribute("tabindex");
  await Promise.allSettled([...document.fonts].map((font) => font.load()));
  prepareRuns();
  const sections = fitSlides().flat();
  const timerOn = mountTimers();

  const deck = new Reveal({
    width: 1280,
    height: 720,
    margin: 0,
    center: false,
    maxScale: 6,
    hash: true,
    hashOneBasedIndex: true,
    controls: matchMedia("(hover: none)").matches,
    transition: "none",
    backgroundTransition: "none",
    scrollActivationWidth: 0,
    // Any value switches on the speaker view's pacing clock. Each slide has its own.
    defaultTiming: 60,
    pdfMaxPagesPerSlide: 1,
    showNotes: isPrinting && query.has("with-notes") && "separate-page",
    plugins: [Notes],
  });

  if (isPrinting) {
    page.dataset.theme = "light";
    deck.on("pdf-ready", () => {
      // Only now are the slides laid out, which a graph needs in order to follow its run.
      sections.forEach(showRuns);
      page.dataset.ready = "";
    });
    prepareToPrint(sections);
    return void (await deck.initialize());
  }

  function update(): void {
    const section = deck.getCurrentSlide();
    const step = stepOf(section);
    show(section, step);
    if (section.dataset.kind === "exercise" && step === 0) return;
    timerOn(section)?.begin();
  }

  for (const section of sections) {
    addSteps(section);
    show(section, stepOf(section));
  }
  for (const event of ["slidechanged", "fragmentshown", "fragmenthidden"]) deck.on(event, update);
  await deck.initialize();
  update();

  const timer = () => timerOn(deck.getCurrentSlide());
  const keys: Record<string, [description: string, action: () => void]> = {
    T: ["Start or pause the timer", () => timer()?.toggle()],
    R: ["Reset the timer", () => timer()?.reset()],
    "+": ["One minute more", () => timer()?.add(60)],
    "-": ["One minute less", () => timer()?.add(-60)],
    D: ["Dark or light", () => button("switch-theme").click()],
  };
  for (const [key, [description]] of Object.entries(keys))
    deck.registerKeyboardShortcut(key, description);
  // By character: the codes that reveal.js binds differ between keyboards for + and -.
  document.addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey, target }) => {
    if (ctrlKey || metaKey || altKey || target instanceof HTMLInputElement) return;
    keys[key === "=" ? "+" : key.toUpperCase()]?.[1]();
  });

  mountThemeSwitch(button("switch-theme"));
  button("open-help").addEventListener("click", () => deck.toggleHelp());
  button("open-notes").hidden = !document.querySelector(".notes");
  button("open-notes").addEventListener("click", () => deck.triggerKey(83));
  const tools = document.querySelector<HTMLElement>(".tools")!;
  tools.hidden = query.has("receiver");
  // After a click, the space bar should turn the slide and not press the button again.
  tools.addEventListener(
    "click",
    ({ detail, target }) => detail > 0 && (target as HTMLElement).blur(),
  );
  tools.addEventListener("keydown", (event) => event.key === " " && event.stopPropagation());
  page.dataset.ready = "";
}

void start();
