// Holds a session, and is killed with a write half done: a correction, or a checkpoint.
import { HumanMessage } from "@langchain/core/messages";
import { emptyCheckpoint } from "@langchain/langgraph-checkpoint";
import { addFact, openMemory, replaceFact } from "../../../lib/kit/memory/index.ts";
import { sqliteStore } from "../../../projects/assistant/stores/sqlite.ts";

const memory = openMemory();
const store = sqliteStore(memory);
const save = (...texts: string[]) => {
  const messages = texts.map((text) => new HumanMessage(text));
  const checkpoint = { ...emptyCheckpoint(), channel_values: { messages } };
  const about = { source: "update", step: 0, parents: {} } as const;
  return store.checkpointer.put({ configurable: { thread_id: "s" } }, checkpoint, about, {});
};

await store.tryToLock("s");
const fact = addFact(memory, "I live in Leeds.");
await save("kept");

// With so small a cache, SQLite changes the file itself before the commit.
memory.all("PRAGMA cache_size = 1");
for (const method of ["all", "run"] as const) {
  const real = memory[method];
  memory[method] = ((sql: string, ...values: string[]) => {
    if (/INSERT INTO (facts|checkpoints)/.test(sql)) process.kill(process.pid, "SIGKILL");
    return real(sql, ...values);
  }) as never;
}
if (process.argv[2] === "correct") replaceFact(memory, fact, "I live in York.");
else await save("kept", ...Array<string>(50).fill("lost ".repeat(2000)));
