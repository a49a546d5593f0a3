// Made-up lessons with too much of everything, for the decks to split.
import fc from "fast-check";
import { FIGURE_MIME, FIGURE_VERSION } from "../../../lib/kit/figures/data.ts";
import { MARKUP, sampleNotebook } from "../sample-lesson.ts";

const range = (count: number) => Array.from({ length: count }, (_, i) => i);
const words = (count: number) =>
  range(count)
    .map((i) => `word${i}`)
    .join(" ");
const display = (figure) => ({
  output_type: "display_data",
  data: { [FIGURE_MIME]: { ...figure, version: FIGURE_VERSION } },
});
const stream = (text) => ({ output_type: "stream", name: "stdout", text });

export const marked = (title, source, outputs = [], mark = {}) => ({
  cell_type: "code",
  source,
  outputs,
  metadata: { workbook: { slide: { title, ...mark } } },
});
const shown = (title, output) => marked(title, "", [output], { show: "output" });
const figure = (title, data) => shown(title, display(data));

const table = (rows: string[][]) => ({
  kind: "table",
  columns: rows[0].map((_, i) => ({ name: `column${i}` })),
  rows,
});

/** A chain of nodes, down or across. */
function chain(count: number, dx: number, dy: number): string {
  const nodes = range(count).map(
    (i) =>
      `<g class="node" data-node="n${i}"><rect x="${i * dx}" y="${i * dy}" width="60" height="30"/>` +
      `<text x="${i * dx + 9}" y="${i * dy + 20}" font-size="9">n${i}</text></g>`,
  );
  return `<svg viewBox="0 0 ${(count - 1) * dx + 60} ${(count - 1) * dy + 30}">${nodes.join("")}</svg>`;
}

const run = (texts: string[]) => ({
  kind: "run",
  svg: chain(texts.length, 0, 60),
  alt: "A chain",
  input: { messages: [], values: { question: words(9) } },
  steps: texts.map((text, i) => ({
    node: `n${i}`,
    edges: [],
    change: { messages: [{ role: "ai", text }], values: {} },
  })),
  end: { status: "step-limit", edges: [], note: words(20) },
});

/** Sizes that nobody chose: the same on every run, and of every shape from one line to pages. */
function randomCells() {
  const word = fc.oneof(
    { weight: 12, arbitrary: fc.lorem({ maxCount: 1 }) },
    { weight: 1, arbitrary: fc.constantFrom("\n", "\n\n", "W".repeat(70), "漢字".repeat(9), "🙂") },
  );
  const text = (most) =>
    fc.array(word, { minLength: 1, maxLength: most, size: "max" }).map((all) => all.join(" "));
  const list = (item, most) => fc.array(item, { minLength: 1, maxLength: most, size: "max" });
  const message = fc.record({ role: fc.constantFrom("human", "ai", "tool"), text: text(70) });
  const output = fc.oneof(
    text(200).map(stream),
    list(message, 4).map((messages) => display({ kind: "messages", messages })),
    list(fc.tuple(text(2), text(12), text(5)), 9).map((rows) => display(table(rows))),
    list(text(40), 5).map((texts) => display(run(texts))),
  );
  const cell = fc.tuple(text(14), list(text(10), 18), output);
  return fc
    .sample(cell, { seed: 5, numRuns: 24 })
    .map(([title, lines, output]) => marked(title, lines.join("\n"), [output]));
}

export function unrulyNotebook() {
  const { cells, metadata, ...rest } = sampleNotebook(words(14));
  const picture = "data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=";
  const option = (i) => ({ text: words(30), why: words(60), correct: i === 4 });
  Object.assign(metadata.workbook, {
    objectives: range(9).map(() => words(20)),
    quiz: [{ question: words(40), options: range(5).map(option) }],
    teaching: { opening: MARKUP, skip: MARKUP, mistakes: [MARKUP] },
  });
  const code = range(45)
    .map((i) => `const line${i + 1} = "${words(i % 15)}";`)
    .join("\n");
  const added = [
    ...cells[1].outputs.map((output) => shown(MARKUP, output)),
    marked("Long code", code, [stream(words(5))], {
      steps: "1-2|44",
      notes: MARKUP,
      points: [words(30)],
    }),
    shown("One long word", stream("x".repeat(3000))),
    shown("Endless", stream(range(900).join("\n"))),
    figure("Long table", table(range(30).map((i) => [`row${i}`, words(3)]))),
    figure("Wide table", table(range(3).map(() => range(17).map(() => "W".repeat(30))))),
    figure("Tall row", table([["first", words(300), "last"]])),
    figure("Long reply", {
      kind: "messages",
      messages: [{ role: "ai", text: words(400) }],
      caption: words(50),
    }),
    figure("Bars", {
      kind: "bars",
      max: 30,
      bars: range(30).map((value) => ({ label: words(value % 9), value, text: `${value}` })),
    }),
    figure("Heat", {
      kind: "heatmap",
      min: 0,
      max: 1,
      rows: range(14).map(words),
      columns: range(12).map(words),
      values: range(14).map(() => range(12).map(() => 0.5)),
    }),
    figure("Pictures", {
      kind: "thumbnails",
      images: range(14).map((i) => ({
        src: picture,
        alt: "",
        caption: words(i),
        width: 1,
        height: 1,
      })),
    }),
    figure("Wide drawing", { kind: "diagram", svg: chain(14, 90, 0), alt: "A chain" }),
    figure("Long run", run(range(12).map((i) => words(i === 5 ? 200 : 6)))),
    { ...marked("Prose", `${words(300)}\n\n- ${words(9)}`), cell_type: "markdown" },
    ...randomCells(),
  ];
  return { ...rest, metadata, cells: [cells[0], ...added] };
}
