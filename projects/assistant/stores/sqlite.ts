import { dirname, join } from "node:path";
import { codeOf, messageOf, WorkbookError } from "../../../lib/kit/system/errors.ts";
import { shortHash } from "../../../lib/kit/system/hash.ts";
import { connect } from "../../../lib/kit/memory/database.ts";
import { SqliteSaver, type Database } from "../../../lib/kit/memory/index.ts";
import type { Store } from "./store.ts";

export function sqliteStore(memory: Database): Store {
  const checkpointer = new SqliteSaver(memory);
  return {
    checkpointer,
    names: async () => checkpointer.threads(),
    async tryToLock(name) {
      return lockFile(join(dirname(memory.file), "locks", `session-${shortHash(name, 16)}`));
    },
    close: async () => {},
  };
}

/** A transaction on an empty SQLite file is a lock that the system frees when its holder dies. */
function lockFile(file: string): (() => void) | undefined {
  let lock: ReturnType<typeof connect> | undefined;
  try {
    lock = connect(file, 0);
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
  } catch (cause) {
    lock?.close();
    if (codeOf(cause) === "SQLITE_BUSY") return undefined;
    throw new WorkbookError(
      `${file} cannot be used as a lock (${messageOf(cause)}).`,
      "It holds no data: delete it, and check that you may write to that folder.",
      { cause },
    );
  }
  return () => {
    lock.exec("ROLLBACK");
    lock.close();
  };
}
