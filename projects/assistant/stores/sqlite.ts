import { dirname, join } from "node:path";
import { shortHash } from "../../../lib/kit/system/hash.ts";
import { tryLock } from "../../../lib/kit/system/lock.ts";
import { SqliteSaver, type Database } from "../../../lib/kit/memory/index.ts";
import type { Store } from "./store.ts";

export function sqliteStore(memory: Database): Store {
  const checkpointer = new SqliteSaver(memory);
  return {
    checkpointer,
    names: async () => checkpointer.threads(),
    async tryToLock(name) {
      return tryLock(join(dirname(memory.file), "locks", `session-${shortHash(name, 16)}`));
    },
    close: async () => {},
  };
}
