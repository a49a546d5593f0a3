// The chat page. It draws each event as it arrives, and keeps the conversation for this tab.
import type { ChatEvent } from "../api/chat-run.ts";
import { forgetSession, pendingPath, saveSession, session, type Entry } from "./chat-session.ts";
import { element, field, find, request } from "./page.ts";

const log = find("#log");
const form = find<HTMLFormElement>("#ask");
const input = field(form, "message");

let isRunning = false;

const button = (label: string, className: string, onclick: () => void): HTMLElement =>
  element("button", { type: "button", className, onclick }, label);

const scrollToEnd = (): void => scrollTo({ top: document.body.scrollHeight });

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
    showProblem(entry.error);
  } else {
    log.append(answerBlock(entry.answer));
    if (entry.notice)
      log.append(element("p", { className: "notice" }, ...withCode(entry.notice.split("`"))));
    const deletion = entry.toolCalls.find((it) => it.name === "delete_note" && !it.failed);
    if (deletion) offer(button("Undo", "", () => send(`restore ${deletion.args.note}`)));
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
  session.entries.push(entry);
  if (entry.type === "reply" || entry.type === "error") session.pending = undefined;
  saveSession();
  scrollToEnd();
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

function setRunning(running: boolean): void {
  isRunning = running;
  log.classList.toggle("thinking", running);
  find("#stop").hidden = !running;
  find("#send").hidden = running;
}

function showProblem(text: string): void {
  log.append(element("p", { className: "problem" }, text));
}

/** Shows the pending message's events. If they break off it stays pending, and a reload asks again. */
async function follow(response: Promise<Response>): Promise<void> {
  const { message, key } = session.pending!;
  let problem = "The connection broke before the reply. Trying again adds no note twice.";
  setRunning(true);
  try {
    for await (const event of eventsIn(await response)) add(event);
  } catch (error) {
    if (!(error instanceof TypeError)) problem = (error as Error).message;
  }
  if (session.pending) showProblem(problem);
  if (session.entries.at(-1)?.type !== "reply") {
    offer(button("Try again", "", () => send(message, key)));
  }
  setRunning(false);
  scrollToEnd();
  input.focus();
}

/** A retry sends the same key, so a note that was saved before the failure is not saved again. */
async function send(message: string, key: string = crypto.randomUUID()): Promise<void> {
  if (isRunning) return;
  if (session.pending && session.pending.key !== key) {
    add({ type: "error", status: "error", code: "internal", error: "This message got no reply." });
  }
  session.pending = { message, key };
  add({ type: "you", text: message });
  const body = { message, key, conversation: session.conversation };
  // With `keepalive`, the request is delivered even if the page is left at once.
  await follow(request("POST", "/api/chat", body, { keepalive: true }));
}

form.onsubmit = (event) => {
  event.preventDefault();
  if (isRunning || !input.value.trim()) return;
  void send(input.value.trim());
  form.reset();
};
input.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
};
find("#stop").onclick = () =>
  request("DELETE", pendingPath()).catch((error) => showProblem(error.message));
find("#reset").onclick = () => {
  forgetSession();
  location.reload();
};
for (const suggestion of find("#suggestions").querySelectorAll("button")) {
  suggestion.onclick = () => send(suggestion.innerText);
}

// The server sends a pending message's events from the first, so those that are here go.
if (session.pending)
  session.entries.splice(session.entries.findLastIndex((it) => it.type === "you") + 1);
session.entries.forEach(draw);
if (session.pending) void follow(request("GET", pendingPath()));
scrollToEnd();
