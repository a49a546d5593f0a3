// The chat, with a script in place of the model, so that each way of going wrong can be tried.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { loadSkills } from "../chat/skills.ts";
import { createChat } from "../chat/chat.ts";
import { isGrounded } from "../chat/checks.ts";
import { findModel, ollamaModel } from "../chat/model.ts";
import { route } from "../chat/router.ts";
import { action, newFolder, newService, scripted, titlesIn } from "./support.ts";

async function chatWith(titles: string[], ...replies: (object | string)[]) {
  const service = newService();
  for (const title of titles) await service.add({ title });
  const { model, asked } = scripted(...replies);
  return { service, asked, chat: createChat(service, { model }) };
}

test("the router reads each kind of command, and guesses at nothing else", () => {
  const routes = {
    "Please remember to renew the lease #home": "add_note renew the lease #home",
    "add a note: delete old photos": "add_note delete old photos",
    "Can you note that Al rang?": "add_note Al rang",
    "find my notes about the lease": "search_notes lease",
    "When is the vet?": "search_notes When is the vet",
    "list notes": "list_notes ",
    "show all my #work notes": "list_notes #work",
    "Summarise my work notes.": "summarize_notes work",
    "delete the lease note": "delete_note lease",
    "address of the vet": undefined,
    "remind me where the key is": "search_notes where the key is",
    "Remember when the lease ends?": "search_notes when the lease ends?",
    "remember who has the key": "search_notes who has the key",
    "Remember that café we liked?": "search_notes that café we liked?",
    "Can you remind me of the code?": "search_notes of the code?",
    "Remember: To Kill a Mockingbird": "add_note To Kill a Mockingbird",
    "Remember To Kill a Mockingbird": "add_note To Kill a Mockingbird",
    "note: that is why?": "add_note that is why?",
    "add to do list": "add_note to do list",
    "forget it": undefined,
    "Forget about the whole thing": undefined,
    "delete it": undefined,
    add: undefined,
  };
  for (const [message, expected] of Object.entries(routes)) {
    const call = route(message);
    assert.equal(call && `${call.name} ${Object.values(call.args)}`, expected, message);
  }
});

test("offline, the router does the work and says so", async () => {
  const service = newService();
  const chat = createChat(service);
  const { by, notice } = await chat.send("add call Al #work");
  assert.deepEqual([by, notice], ["router", "Offline, so the command router answered."]);
  await chat.send("add call Bo");
  assert.match((await chat.send("delete call")).answer, /2 notes match/);
  await chat.send("delete Bo");
  assert.equal((await chat.send("forget it")).answer, "All right. Nothing was changed.");
  assert.equal((await chat.send("delete Bo")).confirm, true);
  assert.equal((await chat.send("yes, but not yet")).confirm, true);
  await chat.send("Yes, go ahead");
  assert.deepEqual(await titlesIn(service), ["call Al"]);
  const [note] = (await service.search()).notes;
  for (const [later, words] of [
    [chat, "undo"],
    [createChat(service), `restore ${note.id}`],
  ] as const) {
    await chat.send(`delete ${note.id}`);
    assert.deepEqual(await titlesIn(service), []);
    await later.send(words);
    assert.deepEqual((await service.search()).notes, [note]);
  }
  assert.match((await createChat(service).send("undo")).answer, /Restore “call Bo”.*\?$/);
});

test("a model that fails at once hands over to the router", async () => {
  for (const reply of [new Error("Gone."), '{"use":"add_n', action("format_disk", {})]) {
    const { chat, service } = await chatWith([], reply);
    const { by, notice = "" } = await chat.send("remember to buy milk");
    assert.equal(by, "router");
    assert.match(notice, /model failed, so the command router/);
    assert.deepEqual(await titlesIn(service), ["buy milk"]);
  }
});

test("a failure half way, and then a retry, add the note once", async () => {
  const add = action("add_note", { text: "buy milk" }, "list_notes");
  const { chat, service } = await chatWith(
    [],
    add,
    new Error("Gone."),
    add,
    action("list_notes", { tag: "all" }),
  );
  const first = await chat.send("add buy milk, then list", { key: "k" });
  assert.match(first.notice ?? "", /half way/);
  assert.deepEqual(
    first.toolCalls.map(({ name }) => name),
    ["add_note"],
  );
  const second = await chat.send("add buy milk, then list", { key: "k" });
  assert.match(second.answer, /^Saved .*\nYou have 1 note:/);
  assert.deepEqual(await titlesIn(service), ["buy milk"]);
});

test("the model deletes only after a yes, and only the note that was asked about", async () => {
  const remove = action("delete_note", { note: "lease" });
  const hello = { use: "small_talk", answer: "Hello." };
  const { chat, service } = await chatWith(
    ["old lease"],
    remove,
    remove,
    { means: "other" },
    hello,
    remove,
    { means: "yes" },
  );
  for (const replies of [["no"], ["hello", "yes"]]) {
    assert.match((await chat.send("drop the lease")).answer, /^Delete “old lease”/);
    for (const reply of replies) await chat.send(reply);
    assert.deepEqual(await titlesIn(service), ["old lease"]);
  }
  assert.equal((await chat.send("drop the lease")).confirm, true);
  await service.add({ title: "new lease" });
  assert.match((await chat.send("Sounds right to me")).answer, /^Deleted “old lease”/);
  assert.deepEqual(await titlesIn(service), ["new lease"]);
});

test("an answer is shown only if the results bear it out", async () => {
  const note = "Dentist on Thursday at 14:30";
  const question = "When is the dentist?";
  assert.ok(isGrounded("It is on Thursday at 14:30.", note, question));
  const wrong = [
    "Thursday at 15:30.",
    "Friday at 14:30.",
    "Thursday, with Dr Lee.",
    "I found no dentist.",
    "I deleted the Thursday note.",
  ];
  for (const answer of wrong) assert.ok(!isGrounded(answer, note, question), answer);
  const search = action("search_notes", { query: "dentist" });
  const { chat, asked } = await chatWith([note], search, { answer: wrong[0] }, search, {
    answer: "It is on Thursday.",
  });
  assert.match((await chat.send(question)).answer, /^Found 1 note:\n- Dentist/);
  assert.match((await chat.send(question)).answer, /^It is on Thursday\.\n\nFound/);
  assert.doesNotMatch(asked[0].format, /add_note/, "a question is not something to save");
  assert.doesNotMatch(JSON.stringify(asked[2].messages), /14:30/, "no note helps to choose a tool");
});

test("a tag that the user typed is used even if the model leaves it out", async () => {
  const { chat } = await chatWith(["a #x", "b"], action("list_notes", { tag: "" }));
  assert.match((await chat.send("all under #x")).answer, /^You have 1 note tagged #x/);
});

test("a claim with no tool behind it is not shown, in any words", async () => {
  for (const answer of ["Got it, that is saved.", "Okay, it is gone.", "C'est noté.", ""]) {
    const { chat } = await chatWith([], { use: "small_talk", answer });
    assert.match((await chat.send("The gate code is 12")).answer, /^Nothing was changed\. Try/);
  }
});

test("a note is saved in the user's words, whatever the model writes", async () => {
  const cases = [
    [
      "Remember to buy milk, eggs, bread and butter",
      "buy milk",
      "buy milk, eggs, bread and butter",
    ],
    ["The password is Blue-Otter!X", "password blue otter x", "The password is Blue-Otter!X"],
    ["note that it is not 4471 #home", "it is 4417 #work", "it is not 4471"],
    ["add milk, eggs, then list my notes", "milk", "milk, eggs", "list_notes"],
    ["add milk and eggs", "milk", "milk and eggs", "list_notes"],
  ];
  for (const [message, text, saved, then] of cases) {
    const { chat, service } = await chatWith([], action("add_note", { text }, then));
    await chat.send(message);
    assert.deepEqual(await titlesIn(service), [saved]);
  }
});

test("“save that” offers the earlier message, in the user's words", async () => {
  const add = action("add_note", { text: "gate code" });
  const { chat, service } = await chatWith([], { use: "small_talk", answer: "" }, add);
  await chat.send("The gate code is B-12");
  assert.equal((await chat.send("Save that")).answer, "Save “The gate code is B-12”?");
  await chat.send("yes");
  assert.deepEqual(await titlesIn(service), ["The gate code is B-12"]);
});

test("a skill is the same when Notepad has saved it", async () => {
  const folder = newFolder();
  const text = "# Prices \r\n\r\n~~~\r\nSay \x93\x805\x94.\r\n~~~\r\n";
  writeFileSync(join(folder, "prices.md.txt"), Buffer.from(text, "latin1"));
  assert.equal(await loadSkills(folder), "# Prices\nSay “€5”.");
});

test("a new file is a new skill, without a restart, up to a limit", async () => {
  const skillsFolder = newFolder();
  const { model, asked } = scripted(...Array(2).fill({ use: "small_talk", answer: "Hi." }));
  const chat = createChat(newService(), { model, skillsFolder });
  await chat.send("hi");
  writeFileSync(join(skillsFolder, "Pirate.MD"), Buffer.from("\ufeffSay “arr”.\r\n", "utf16le"));
  await chat.send("hi");
  assert.deepEqual(
    asked.map(({ messages }) => messages[0].content.endsWith("Say “arr”.")),
    [false, true],
  );
  writeFileSync(join(skillsFolder, "long.md"), "x".repeat(5001));
  assert.match((await chat.send("list")).notice ?? "", /over 5000 characters/);
});

test("Ollama gets a constrained request, and its failures say what to do", async (t) => {
  const requests: Record<string, unknown>[] = [];
  const server = createServer(async (request, response) => {
    if (request.url === "/api/tags")
      return response.end('{"models":[{"name":"Mine:latest"},{"name":"qwen3:0.6b"}]}');
    // Only the first chat request is ever answered.
    if (requests.push(JSON.parse(await text(request))) > 1) return;
    response.end(
      `${JSON.stringify({ message: { role: "assistant", content: "{}" }, done: true })}\n`,
    );
  }).listen(0, "127.0.0.1");
  const stop = () => server.close().closeAllConnections();
  t.after(stop);
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  assert.equal((await findModel(url, "mine")).model, "mine");
  await assert.rejects(findModel(url, "other"), /ollama pull other/);
  const ask = (seconds: number) =>
    ollamaModel(() => findModel(url), seconds)([{ role: "user", content: "Hi" }], {
      type: "object",
    });
  assert.equal(await ask(300), "{}");
  const [{ model, format, think, truncate }] = requests;
  assert.deepEqual(
    [model, format, think, truncate],
    ["qwen3:0.6b", { type: "object" }, false, false],
  );
  await assert.rejects(ask(0.05), /took over 0.05 s/);
  stop();
  await assert.rejects(findModel(url), /ollama serve/);
});
