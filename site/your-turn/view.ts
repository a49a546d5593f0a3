// A run in the site's player, while it goes on and once it is over.
import type { RunData } from "../../lib/kit/figures/data.ts";
import { START, type Trace } from "../../lib/kit/figures/trace.ts";
import { mountRunPlayer } from "../client/run-player.ts";
import { renderRun } from "../render/run-player.ts";
import type { TurnData } from "./data.ts";

/** The node that is at work, going by the last one that finished. Undefined after the answer. */
export function nodeAtWork({ steps }: Trace): string | undefined {
  const last = steps.at(-1);
  if (last?.node !== "agent") return "agent";
  return last.change.messages.some(({ toolCalls }) => toolCalls) ? "tools" : undefined;
}

export function runView(stage: HTMLElement, { svg, alt }: TurnData, model: string) {
  function show(trace: Trace, end: RunData["end"], atWork?: string): void {
    const caption = "Live, from your Ollama. Course search is by keyword.";
    // renderRun escapes everything that a model or a tool wrote.
    stage.innerHTML = renderRun({ kind: "run", svg, alt, caption, ...trace, model, end }).markup;
    const figure = stage.firstElementChild as HTMLElement;
    if (atWork) {
      const frame = figure.querySelector<HTMLElement>(".run-step:last-child")!;
      frame.dataset.node = frame.querySelector("b")!.textContent = atWork;
      figure.classList.add("working");
    }
    const player = mountRunPlayer(figure);
    player.show(player.length - 1);
  }

  return {
    working(trace: Trace, node: string): void {
      const edges = [{ from: trace.steps.at(-1)?.node ?? START, to: node }];
      show(trace, { status: "interrupted", edges, note: "working…" }, node);
    },
    finished: (trace: Trace): void => show(trace, trace.end),
    stopped: (trace: Trace, note: string): void =>
      show(trace, { status: "interrupted", edges: [], note }),
  };
}
