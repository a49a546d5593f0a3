// A made-up lesson with one of every output, and markup wherever a model or a tool could put it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { FIGURE_MIME, FIGURE_VERSION } from "../../lib/kit/figures/data.ts";

export const MARKUP = `</pre></code><img class="injected" src="x" onerror="window.injected=1"><script>window.injected=1</script> &amp; "'`;
export const SAMPLE_CODE = `\nconst tag = "<b>&amp;</b>";\n\tconst long = "${"word ".repeat(40)}";  \n\n// naïve 🙂`;

const node = (name, y) =>
  `<g class="node taken" data-node="${name}"><path d="M10 ${y}h90v30H10z"/><text x="20" y="${y + 20}">${name}</text></g>`;
const edge = (from, to) =>
  `<g class="edge taken" data-from="${from}" data-to="${to}"><path d="M0 0v9" fill="none"/></g>`;
const svg = `<svg class="wb-graph" viewBox="0 0 110 170" width="110" onload="window.injected=1">
  <script>window.injected=1</script><foreignObject>${MARKUP}</foreignObject>
  ${["__start__", "agent", "tools", "__end__"].map((name, i) => node(name, i * 42)).join("")}
  ${edge("__start__", "agent")}${edge("agent", "tools")}${edge("tools", "agent")}${edge("agent", "__end__")}</svg>`;

const human = { role: "human", text: MARKUP };
const call = { role: "ai", text: "", toolCalls: [{ name: MARKUP, args: { [MARKUP]: MARKUP } }] };
const result = { role: "tool", name: MARKUP, text: MARKUP, failed: true };
const reply = { role: "ai", text: MARKUP, thinking: MARKUP };
const step = (from, to, message, values = {}) => ({
  node: to,
  edges: [{ from, to }],
  change: { messages: [message], values },
});

const figures = [
  {
    kind: "table",
    columns: [{ name: "text" }, { name: "n", numeric: true }],
    rows: [
      [MARKUP, "-1"],
      ["=1+1", "2"],
    ],
  },
  { kind: "messages", messages: [human, call, result, reply] },
  { kind: "text", text: MARKUP },
  { kind: "bars", bars: [{ label: MARKUP, value: MARKUP, text: "1" }], max: 1 },
  { kind: "heatmap", rows: [MARKUP], columns: [MARKUP, "b"], values: [[0, 1]], min: 0, max: 1 },
  {
    kind: "thumbnails",
    images: [{ src: "data:image/svg+xml,<svg/>", alt: MARKUP, caption: MARKUP }],
  },
  { kind: "graph", svg, alt: MARKUP },
  { kind: "check", id: "99-x", title: MARKUP, status: "wrong", message: MARKUP },
  { kind: "from-a-later-version" },
  {
    kind: "run",
    svg,
    alt: MARKUP,
    model: MARKUP,
    input: { messages: [human], values: {} },
    steps: [
      step("__start__", "agent", call),
      step("agent", "tools", result, { attempts: MARKUP }),
      step("tools", "agent", reply),
    ],
    end: { status: "finished", edges: [{ from: "agent", to: "__end__" }] },
  },
];

const display = (data) => ({ output_type: "display_data", data, metadata: {} });
const outputs = [
  { output_type: "stream", name: "stdout", text: ["\x1b[31mred\x1b[0m ", MARKUP] },
  { output_type: "error", ename: "Error", evalue: MARKUP, traceback: [MARKUP] },
  display({ "text/html": MARKUP, "image/svg+xml": svg, "text/plain": "only the text" }),
  ...figures.map((figure) =>
    display({
      [FIGURE_MIME]: { ...figure, caption: MARKUP, version: FIGURE_VERSION },
      "text/html": MARKUP,
      "text/plain": `text of ${figure.kind}`,
    }),
  ),
];

const question = (text) => ({
  question: text,
  options: [
    { text: "No", why: "It is not." },
    { text: "Yes", why: "It is, as `code` shows.", correct: true },
  ],
});

export function sampleNotebook(title = "A sample") {
  const cell = (id, cell_type, source, more = {}) => ({
    id,
    cell_type,
    source,
    metadata: {},
    ...more,
  });
  const workbook = {
    part: 2,
    minutes: 7,
    summary: "One of everything.",
    objectives: ["Find a quokka"],
    glossary: { Zymurgy: "The chemistry of brewing." },
    quiz: [question("First?"), question("Second?")],
    models: { chat: "sample-model" },
  };
  const cells = [
    cell(
      "a",
      "markdown",
      `# ${title}\n\n${MARKUP}\n\n## Marsupials\n\nA quokkafish is no marsupial.`,
    ),
    cell("b", "code", SAMPLE_CODE, { outputs }),
    cell("c", "markdown", "## Quiz"),
    cell("d", "code", 'await quiz("99");', { outputs: [] }),
  ];
  return { cells, metadata: { workbook }, nbformat: 4, nbformat_minor: 5 };
}

export const writeSample = (dir: string, notebook: object = sampleNotebook()) =>
  writeFileSync(join(dir, "99-sample.ipynb"), JSON.stringify(notebook));
