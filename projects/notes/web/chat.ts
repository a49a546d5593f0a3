// The chat page. It draws each event as it arrives, and keeps the conversation for this tab.
import type { ChatEvent } from "../api/chat-route.ts";
import { element, field, find, request } from "./page.ts";

type Entry = ChatEvent | { type: "you"; text: string };

const log = find("#log");
const form = find<HTMLFormElement>("#ask");
const input = field(form, "message");

const saved = JSON.parse(sessionStorage.getItem("chat-v1") ?? "{}");
const conversation: string = saved.conversation ?? crypto.randomUUID();
const entries: Entry[] = saved.entries ?? [];
let running: AbortController | undefined;

const button = (label: string, className: string, onclick: () => void): HTMLElement =>
  element("button", { type: "button", className, onclick }, label);

/** Every second part is code. */
const withCode = (parts: string[]): (Node | string)[] =>
  parts.map((part, index) => (index % 2 ? element("code", {}, part) : part));

/** A line of an answer, with its ids set back. */
const line = (text: string): (Node | string)[] =>
  withCode(text.split(/(?<= )\[([\w-]{6,})\](?=[.?]?$)/));

function answerBlock(text: string): HTMLElement {
  const block = element("div", { className: "answer" });
  for (const one of text.split("\n").filter(Boolean)) {
    if (!one.startsWith("- ")) block.append(element("p", { dir: "auto" }, ...line(one)));
    else {
      if (block.lastElementChild?.tagName !== "UL") block.append(element("ul"));
      block.lastElementChild!.append(element("li", { dir: "auto" }, ...line(one.slice(2))));
    }
  }
  return block;
}

function draw(entry: Entry): void {
  find("#welcome").hidden = true;
  if (entry.type === "you") {
    for (const old of log.querySelectorAll(".choices")) old.remove();
    log.append(element("p", { className: "you", dir: "auto" }, entry.text));
  } else if (entry.type === "call") {
    const args = Object.entries(entry.args).filter(([, value]) => value);
    const text = args.map(([name, value]) => `${name}: ${value}`).join(", ");
    const summary = element(
      "summary",
      {},
      element("code", {}, entry.name),
      element("span", {}, text),
    );
    log.append(
      element("details", { className: "tool" }, summary, element("pre", {}, "No result yet.")),
    );
  } else if (entry.type === "result") {
    const tool = [...log.querySelectorAll(".tool")].at(-1);
    tool?.classList.add(entry.failed ? "failed" : "done");
    if (tool) find("pre", tool).textContent = entry.result;
  } else if (entry.type === "error") {
    log.append(element("p", { className: "problem" }, entry.error));
  } else {
    log.append(answerBlock(entry.answer));
    if (entry.notice)
      log.append(element("p", { className: "notice" }, ...withCode(entry.notice.split("`"))));
    if (entry.confirm)
      offer(
        button("Yes", "danger", () => send("yes")),
        button("No", "", () => send("no")),
      );
  }
}

function offer(...buttons: HTMLElement[]): void {
  log.append(element("div", { className: "choices" }, ...buttons));
}

function add(entry: Entry): void {
  draw(entry);
  entries.push(entry);
  sessionStorage.setItem("chat-v1", JSON.stringify({ conversation, entries: entries.slice(-200) }));
  scrollTo({ top: document.body.scrollHeight });
}

async function* eventsIn(response: Response): AsyncGenerator<ChatEvent> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (rest + chunk.value).split("\n\n");
    rest = blocks.pop()!;
    for (const block of blocks) if (block.startsWith("data: ")) yield JSON.parse(block.slice(6));
  }
}

function setRunning(controller?: AbortController): void {
  running = controller;
  log.classList.toggle("thinking", Boolean(controller));
  find("#stop").hidden = !controller;
  find("#send").hidden = Boolean(controller);
}

/** A retry sends the same key, so a note that was saved before the failure is not saved again. */
async function send(message: string, key = crypto.randomUUID()): Promise<void> {
  if (running) return;
  const stop = new AbortController();
  setRunning(stop);
  add({ type: "you", text: message });
  try {
    const response = await request(
      "POST",
      "/api/chat",
      { message, conversation, key },
      { signal: stop.signal },
    );
    for await (const event of eventsIn(response)) add(event);
  } catch (cause) {
    const error = stop.signal.aborted ? "Stopped." : (cause as Error).message;
    add({ type: "error", status: "error", code: "internal", error });
    offer(button("Try again", "", () => send(message, key)));
  }
  setRunning();
  input.focus();
}

form.onsubmit = (event) => {
  event.preventDefault();
  if (running || !input.value.trim()) return;
  void send(input.value.trim());
  form.reset();
};
input.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
};
find("#stop").onclick = () => running?.abort();
find("#reset").onclick = () => {
  sessionStorage.removeItem("chat-v1");
  location.reload();
};
for (const suggestion of find("#suggestions").querySelectorAll("button")) {
  suggestion.onclick = () => send(suggestion.innerText);
}

entries.forEach(draw);
scrollTo({ top: document.body.scrollHeight });
