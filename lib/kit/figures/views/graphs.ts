import type { DiagramData, GraphData, RunData, StateChange } from "../data.ts";
import { bold, card, div, FAINT, image, MONO, span, tint, WRAP } from "../html.ts";
import { messageHtml, messageText } from "./conversation.ts";
import { hang, type View } from "./view.ts";

// A picture cannot inherit the page's colours, so these are readable on white and on black.
const SHAPE = ":is(path,polygon,ellipse)";
const COLOURS = [
  "svg{color:#7b818c}",
  `.node ${SHAPE}{fill:#eef0f4}.node ${SHAPE}~text{fill:#1d2330}`,
  `.node.taken ${SHAPE}{fill:#2f6bdb;stroke:#2f6bdb}.node.taken ${SHAPE}~text{fill:#fff}`,
  `.terminal.taken ${SHAPE}{fill:#dbe7fd}.terminal.taken ${SHAPE}~text{fill:#1d2330}`,
  ".edge.taken{color:#3b78e6;stroke-width:2}",
].join("");

function picture(svg: string, alt: string): string {
  const styled = svg.replace(">", `><style>${COLOURS}</style>`);
  const encoded = styled.replaceAll('"', "'").replace(/[%#<>&]|[^ -~]/gu, encodeURIComponent);
  return image(`data:image/svg+xml,${encoded}`, alt, "max-width:100%");
}

export const drawing: View<GraphData | DiagramData> = {
  html: ({ svg, alt }) => picture(svg, alt),
  text: ({ alt }) => alt,
};

function changeHtml({ messages, values }: StateChange): string {
  const keys = Object.entries(values).map(([key, value]) =>
    card("grey", div(`${MONO};${WRAP}`, bold(`${key}: `), span("", value))),
  );
  return [...messages.map(messageHtml), ...keys].join("") || div(FAINT, "No change.");
}

function changeText({ messages, values }: StateChange): string {
  const keys = Object.entries(values).map(([key, value]) => `${key}: ${value}`);
  return hang(["", ...messages.map(messageText), ...keys].join("\n"), 4);
}

const stage = (mark: string, title: string, body: string): string =>
  div(
    "display:flex;gap:10px;margin-bottom:8px",
    div(
      "min-width:22px;height:22px;line-height:22px;border-radius:11px;text-align:center;" +
        `font-size:0.85em;font-weight:bold;background-color:${tint("blue", 0.22)}`,
      mark,
    ),
    div("flex-grow:1;min-width:0", div("line-height:22px", title), body),
  );

const ending = ({ end }: RunData): string =>
  end.note ?? { finished: "end", interrupted: "paused", "step-limit": "stopped" }[end.status];

const credit = ({ model }: RunData): string => (model ? `Replies by ${model}` : "");

export const run: View<RunData> = {
  html(data) {
    const steps = data.steps.map(({ node, edges, round, change }) => {
      const from = edges.map((edge) => edge.from.replace("__start__", "start")).join(", ");
      const title = bold(node) + (from && span(FAINT, `  from ${from}`));
      return stage(String(round), title, changeHtml(change));
    });
    const finished = data.end.status === "finished";
    return div(
      "display:flex;flex-wrap:wrap;gap:24px;align-items:flex-start",
      div("", picture(data.svg, data.alt)),
      div(
        "flex-grow:1;width:320px",
        stage("0", bold("input"), changeHtml(data.input)),
        ...steps,
        stage(finished ? "✓" : "!", bold(ending(data)), ""),
        data.model ? div("", span(FAINT, credit(data))) : "",
      ),
    );
  },
  text: (data) =>
    [
      `0 input${changeText(data.input)}`,
      ...data.steps.map(({ round, node, change }) => `${round} ${node}${changeText(change)}`),
      ending(data),
      credit(data),
    ]
      .join("\n")
      .trimEnd(),
};
