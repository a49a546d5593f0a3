// A process that stores a turn and a fact, again and again, and prints each once it is stored.
// Arguments: an engine, a session, and how many.
import { ChatOllama } from "@langchain/ollama";
import { addFact, openMemory } from "../../../lib/kit/memory/index.ts";
import { createAssistant } from "../../../projects/assistant/assistant.ts";
import { openStore } from "../../../projects/assistant/sessions.ts";

const [engine, session, count] = process.argv.slice(2);
console.error("ready");
await process.stdin.toArray(); // so that two of these can be made to start together

const memory = openMemory();
const store = await openStore(memory);
const model = new ChatOllama({ baseUrl: process.env.OLLAMA_HOST, model: "stub" });
const assistant = createAssistant({ model, memory, store, engine: engine as "hand" });

// In a file of their own, or the assistant would load an embedding model to recall them.
const facts = openMemory("facts");
for (let number = 1; number <= Number(count); number++) {
  const text = `Is ${engine} at ${number}?`;
  await assistant(session, text);
  console.log(addFact(facts, text).text);
}
await store.close();
