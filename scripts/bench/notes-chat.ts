// How often the notes agent does what a message asks, on the live model, beside the router alone.
import { join } from "node:path";
import { connectOllama } from "../../lib/kit/chat/connection.ts";
import { createChat } from "../../projects/notes/chat/chat.ts";
import { ollamaModel, type Model } from "../../projects/notes/chat/model.ts";
import { openStore } from "../../projects/notes/memory/store.ts";
import { createService } from "../../projects/notes/service/service.ts";

/** A message, the tools that may handle it ("" for none), and what the answer must hold. */
type Case = [message: string, tools: string, answer: RegExp];

const NOTES = [
  { title: "Dentist on Thursday at 14:30", tags: ["health"] },
  { title: "Wi-Fi password is tulip-4471", tags: ["home"] },
  { title: "Send the budget to Priya", body: "She needs it before 12 March.", tags: ["work"] },
  { title: "The spare key is with the neighbour at number 9", tags: ["home"] },
  { title: "Book the meeting room for the retro", tags: ["work"] },
];

/** The skills were never fitted to these. "show my #home notes" led to a guard in tools.ts. */
const HELD_OUT: Case[] = [
  ["add a note: call the plumber about the boiler #home", "add_note", /plumber.*boiler #home/],
  ["I need to pick up the parcel before Saturday", "add_note", /parcel before Saturday/],
  ["Don't let me forget Mum's birthday on 19 October", "add_note", /birthday on 19 October/],
  ["Idea: a podcast about old maps #ideas", "add_note", /old maps #ideas/],
  ["What's the wifi password?", "search_notes", /tulip-4471/],
  ["Who has the spare key?", "search_notes", /neighbour/],
  ["Is there anything about Priya?", "search_notes", /budget/],
  ["look up meeting room", "search_notes", /retro/],
  ["What notes do I have?", "list_notes summarize_notes", /5 notes/],
  ["show my #home notes", "list_notes search_notes", /2 notes[^]*spare key/],
  ["Summarise my work notes", "summarize_notes", /2 notes tagged #work/],
  ["Can I get a quick recap of everything?", "summarize_notes", /5 notes/],
  ["Remove the one about the spare key", "delete_note", /Deleted “The spare key/],
  ["I've sent the budget, so you can drop that note", "delete_note", /Deleted “Send the budget/],
  ["hello there", "", /^(?!That is not)/],
  ["Save 'buy stamps' and then show all my notes", "add_note", /stamps[^]*6 notes/],
];

/** Each case starts a new conversation on the same five notes, and says yes to any question. */
async function score(cases: Case[], folder: string, model?: Model): Promise<string[]> {
  const missed: string[] = [];
  for (const [index, [message, tools, expected]] of cases.entries()) {
    const service = createService(openStore(join(folder, String(index))));
    for (const note of NOTES) await service.add(note);
    const chat = createChat(service, { model });
    let reply = await chat.send(message);
    if (reply.confirm) reply = await chat.send("yes");
    const { answer, toolCalls, by, notice } = reply;
    const isRight =
      tools.split(" ").includes(toolCalls[0]?.name ?? "") &&
      expected.test(answer) &&
      (!model || by === "model");
    if (!isRight) missed.push(message);
    if (model) console.error(`${isRight ? "✓" : "✗"} ${message}\n${notice ?? ""}${answer}\n`);
  }
  return missed;
}

export async function notesChat(folder: string): Promise<object> {
  const { model } = await connectOllama();
  const byRouter = await score(HELD_OUT, join(folder, "router"));
  const missed = await score(HELD_OUT, join(folder, "model"), ollamaModel(connectOllama));
  const messages = HELD_OUT.length;
  const right = messages - missed.length;
  return { model, messages, right, rightByRouter: messages - byRouter.length, missed };
}
