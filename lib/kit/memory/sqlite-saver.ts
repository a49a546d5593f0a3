// A LangGraph checkpointer on libsql. LangGraph's own SQLite one needs better-sqlite3, which
// downloads a binary or compiles at install, and it stores every message again at every step.
import { isDeepStrictEqual } from "node:util";
import type { RunnableConfig } from "@langchain/core/runnables";
import {
  BaseCheckpointSaver,
  getCheckpointId,
  WRITES_IDX_MAP,
  type Checkpoint,
  type CheckpointListOptions,
  type CheckpointMetadata,
  type CheckpointPendingWrite,
  type CheckpointTuple,
  type PendingWrite,
} from "@langchain/langgraph-checkpoint";
import { WorkbookError } from "../system/errors.ts";
import { damaged, type Database } from "./database.ts";
import { loadList, saveList } from "./lists.ts";

interface Key {
  thread: string;
  space: string;
  id: string;
}

interface Row extends Key {
  parent: string | null;
  checkpoint: string;
  /** JSON: the name of the stored list, for each channel that holds an array. */
  lists: string;
  metadata: string;
}

const BYTES = "bytes:";

const configOf = ({ thread, space, id }: Key): RunnableConfig => ({
  configurable: { thread_id: thread, checkpoint_ns: space, checkpoint_id: id },
});

function keyOf(config: RunnableConfig): Key {
  const { thread_id, checkpoint_ns = "" } = config.configurable ?? {};
  if (thread_id === undefined) {
    throw new WorkbookError(
      "A graph with a checkpointer needs a thread_id.",
      'Pass { configurable: { thread_id: "any name" } } after the input.',
    );
  }
  return { thread: String(thread_id), space: checkpoint_ns, id: getCheckpointId(config) };
}

export class SqliteSaver extends BaseCheckpointSaver {
  constructor(readonly database: Database) {
    super();
  }

  async getTuple(config: RunnableConfig): Promise<CheckpointTuple | undefined> {
    const { thread, space, id } = keyOf(config);
    const stored = this.database.read(() => {
      // The latest is the last stored. An id holds the time, and a laptop's clock can go back.
      const [row] = this.database.all<Row>(
        `SELECT * FROM checkpoints WHERE thread = ?1 AND space = ?2 ${id ? "AND id = ?3" : ""}
         ORDER BY rowid DESC LIMIT 1`,
        ...(id ? [thread, space, id] : [thread, space]),
      );
      return row && { row, lists: this.listsOf(row), writes: this.writesOf(row) };
    });
    if (!stored) return undefined;

    const { row, lists, writes } = stored;
    const checkpoint = await this.decode<Checkpoint>(row.checkpoint);
    for (const [channel, values] of lists) {
      checkpoint.channel_values[channel] = await Promise.all(values.map((v) => this.decode(v)));
    }
    const pendingWrites: CheckpointPendingWrite[] = [];
    for (const { task, channel, value } of writes) {
      pendingWrites.push([task, channel, await this.decode(value)]);
    }
    return {
      config: configOf(row),
      checkpoint,
      metadata: await this.decode<CheckpointMetadata>(row.metadata),
      pendingWrites,
      ...(row.parent && { parentConfig: configOf({ ...row, id: row.parent }) }),
    };
  }

  async *list(
    config: RunnableConfig,
    { before, limit = Infinity, filter = {} }: CheckpointListOptions = {},
  ): AsyncGenerator<CheckpointTuple> {
    const { thread_id, checkpoint_ns, checkpoint_id } = config.configurable ?? {};
    const rows = this.database.all<Key & Pick<Row, "metadata">>(
      `SELECT thread, space, id, metadata FROM checkpoints
       WHERE (?1 IS NULL OR thread = ?1) AND (?2 IS NULL OR space = ?2)
         AND (?3 IS NULL OR id = ?3) AND (?4 IS NULL OR id < ?4) ORDER BY id DESC`,
      thread_id === undefined ? null : String(thread_id),
      checkpoint_ns ?? null,
      checkpoint_id ?? null,
      before?.configurable?.checkpoint_id ?? null,
    );
    const wanted = Object.entries(filter).filter(([, value]) => value !== undefined);
    for (const row of rows) {
      if (limit <= 0) return;
      const metadata = await this.decode<Record<string, unknown>>(row.metadata);
      if (!wanted.every(([key, value]) => isDeepStrictEqual(metadata[key], value))) continue;
      const tuple = await this.getTuple(configOf(row));
      if (tuple) yield tuple;
      limit--;
    }
  }

  async put(
    config: RunnableConfig,
    checkpoint: Checkpoint,
    metadata: CheckpointMetadata,
  ): Promise<RunnableConfig> {
    const { thread, space, id: parent } = keyOf(config);
    const others: Record<string, unknown> = {};
    const lists: [channel: string, values: string[]][] = [];
    for (const [channel, value] of Object.entries(checkpoint.channel_values)) {
      if (!Array.isArray(value)) others[channel] = value;
      else lists.push([channel, await Promise.all(value.map((item) => this.encode(item)))]);
    }
    const body = await this.encode({ ...checkpoint, channel_values: others });
    const about = await this.encode(metadata);

    const { database } = this;
    database.write(() => {
      const names = lists.map(([channel, values]) => [channel, saveList(database, thread, values)]);
      database.run(
        `INSERT INTO checkpoints VALUES (?, ?, ?, ?, ?5, ?6, ?7)
         ON CONFLICT DO UPDATE SET checkpoint = ?5, lists = ?6, metadata = ?7`,
        ...[thread, space, checkpoint.id, parent || null],
        ...[body, JSON.stringify(Object.fromEntries(names)), about],
      );
    });
    return configOf({ thread, space, id: checkpoint.id });
  }

  async putWrites(
    config: RunnableConfig,
    writes: PendingWrite[],
    task: string,
    path = "",
  ): Promise<void> {
    const { thread, space, id } = keyOf(config);
    const values = await Promise.all(writes.map(([, value]) => this.encode(value)));
    this.database.write(() =>
      writes.forEach(([channel], index) => {
        // An error, interrupt or resume replaces the last one. An ordinary write happens once.
        const position = Object.hasOwn(WRITES_IDX_MAP, channel) ? WRITES_IDX_MAP[channel] : index;
        this.database.run(
          `INSERT OR ${position < 0 ? "REPLACE" : "IGNORE"} INTO writes
           VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
          ...[thread, space, id, task, position, path, channel, values[index]],
        );
      }),
    );
  }

  async deleteThread(thread: string): Promise<void> {
    this.database.write(() => {
      for (const table of ["checkpoints", "items", "writes"]) {
        this.database.run(`DELETE FROM ${table} WHERE thread = ?`, thread);
      }
    });
  }

  /** The threads' names, the most recently used first. */
  threads(): string[] {
    const sql = "SELECT thread FROM checkpoints GROUP BY thread ORDER BY max(rowid) DESC";
    return this.database.all<Key>(sql).map(({ thread }) => thread);
  }

  private listsOf({ thread, lists }: Row): [channel: string, values: string[]][] {
    let names: [string, string][];
    try {
      names = Object.entries(JSON.parse(lists));
    } catch (cause) {
      throw this.unreadable(cause);
    }
    return names.map(([channel, name]) => [channel, loadList(this.database, thread, name)]);
  }

  private writesOf({ thread, space, id }: Key) {
    return this.database.all<{ task: string; channel: string; value: string }>(
      `SELECT task, channel, value FROM writes WHERE thread = ? AND space = ? AND checkpoint = ?
       ORDER BY path, task, position`,
      ...[thread, space, id],
    );
  }

  /** As text, so that any SQLite browser can show a conversation. */
  private async encode(value: unknown): Promise<string> {
    const [type, data] = await this.serde.dumpsTyped(value);
    const bytes = Buffer.from(data);
    return type === "bytes" ? BYTES + bytes.toString("base64") : bytes.toString();
  }

  private async decode<T = unknown>(text: string): Promise<T> {
    if (text.startsWith(BYTES)) {
      return new Uint8Array(Buffer.from(text.slice(BYTES.length), "base64")) as T;
    }
    return this.serde.loadsTyped("json", text).catch((cause: unknown) => {
      throw this.unreadable(cause);
    });
  }

  private unreadable(cause: unknown): WorkbookError {
    return damaged(this.database.file, "a checkpoint cannot be read", cause);
  }
}
