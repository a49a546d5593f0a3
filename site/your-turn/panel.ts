// The forms of "Your turn", from the reader's first press of Connect.
import { messageOf, WorkbookError } from "../../lib/kit/system/errors.ts";
import type { Trace } from "../../lib/kit/figures/trace.ts";
import { recall, remember } from "../client/storage.ts";
import { withCode } from "../render/html.ts";
import { chatModels, ConnectionError, diagnose, readAddress } from "./connection.ts";
import type { TurnData } from "./data.ts";
import { nodeAtWork, runView } from "./view.ts";

const notLoaded = (): never => {
  throw new WorkbookError("Part of this page did not load.", "Reload it, and try again.");
};

async function explain(error: unknown, baseUrl: string, model: string): Promise<unknown> {
  if (error instanceof WorkbookError) {
    // The agent's own advice is for the terminal.
    return new Error(error.message.replace(/set CHAT_MODEL to/, "choose"));
  }
  if (error instanceof TypeError && /fetch|network|load failed/i.test(error.message)) {
    const isUp = await chatModels(baseUrl, []).catch(() => undefined);
    return isUp ? new Error("The connection to Ollama broke. Ask again.") : diagnose(baseUrl);
  }
  const isMissing = /model.*not found/i.test(messageOf(error));
  const fix = isMissing ? `Run \`ollama pull ${model}\`.` : "Ask again, or choose another model.";
  return new WorkbookError(`Ollama failed: ${messageOf(error).replace(/\.$/, "")}.`, fix);
}

/** Wires up the form for questions, and gives the function that connects. */
export function openPanel(panel: HTMLElement): () => Promise<void> {
  const find = <Kind = HTMLElement>(selector: string) => panel.querySelector(selector) as Kind;
  const form = find<HTMLFormElement>(".turn-ask");
  const question = find<HTMLInputElement>("[name=question]");
  const models = find<HTMLSelectElement>("[name=model]");
  const status = find(".turn-status");
  const stopButton = find("[data-stop]");
  let connected: { baseUrl: string; data: TurnData } | undefined;
  let running: AbortController | undefined;

  function say(text: string, isFault = false): void {
    status.innerHTML = withCode(text).markup;
    status.classList.toggle("fault", isFault);
  }

  function complain(error: unknown): void {
    say(messageOf(error), true);
    if (error instanceof ConnectionError) find<HTMLDetailsElement>("details").open = true;
  }

  function setRunning(controller: AbortController | undefined): void {
    const hadFocus = document.activeElement === stopButton;
    running = controller;
    stopButton.hidden = !controller;
    form.setAttribute("aria-busy", String(Boolean(controller)));
    if (hadFocus) question.focus();
  }

  async function ask({ baseUrl, data }: { baseUrl: string; data: TurnData }): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    const request = { baseUrl, model: models.value, question: question.value.trim(), signal };
    const view = runView(find(".turn-run"), data, request.model);
    let soFar: Trace | undefined;
    setRunning(controller);
    say(`Asking ${request.model}. The first reply is the slowest: the model has to load.`);
    try {
      const { runAgent } = await import("./run.ts").catch(notLoaded);
      const trace = await runAgent(request, data, (trace) => {
        const node = nodeAtWork((soFar = trace));
        if (node && !signal.aborted) view.working(trace, node);
      });
      signal.throwIfAborted();
      view.finished(trace);
      say("Done. Step back through the run, or ask something else.");
    } catch (error) {
      if (soFar) view.stopped(soFar, signal.aborted ? "You stopped the run." : "The run failed.");
      if (signal.aborted) say("Stopped.");
      else complain(await explain(error, baseUrl, request.model));
    } finally {
      setRunning(undefined);
    }
  }

  models.addEventListener("change", () => remember("ollama-model", models.value));
  stopButton.addEventListener("click", () => running?.abort());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!running && connected && question.value.trim()) void ask(connected);
  });
  form.addEventListener("click", ({ target }) => {
    if (running || !(target as Element).matches("[data-example]")) return;
    question.value = (target as Element).textContent.trim();
    form.requestSubmit();
  });

  let attempts = 0;
  return async function connect() {
    const attempt = ++attempts;
    running?.abort();
    form.hidden = true;
    try {
      const baseUrl = readAddress(find<HTMLInputElement>("[name=address]").value);
      remember("ollama-address", baseUrl);
      say(`Looking for Ollama at ${baseUrl}…`);
      const loading = fetch(panel.dataset.yourTurn!).then((response) => response.json());
      const data: TurnData = await loading.catch(notLoaded);
      const names = await chatModels(baseUrl, data.preferred);
      if (attempt !== attempts) return;
      connected = { baseUrl, data };
      const chosen = recall("ollama-model");
      models.replaceChildren(
        ...names.map((name) => new Option(name, name, false, name === chosen)),
      );
      form.hidden = find<HTMLDetailsElement>("details").open = false;
      say(`Connected to Ollama at ${baseUrl}.`);
      question.focus();
    } catch (error) {
      if (attempt === attempts) complain(error);
    }
  };
}
