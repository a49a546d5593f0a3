// Where conversations are kept: in the workspace's SQLite file, or in Postgres.
import type { BaseCheckpointSaver } from "@langchain/langgraph-checkpoint";

export interface Store {
  checkpointer: BaseCheckpointSaver;
  /** The sessions' names, the most recently used first. */
  names(): Promise<string[]>;
  /**
   * Takes a session's lock and returns what frees it, or undefined if it is taken. The lock of a
   * process that is killed must be free at once.
   */
  tryToLock(name: string): Promise<(() => void | Promise<void>) | undefined>;
  close(): Promise<void>;
}
