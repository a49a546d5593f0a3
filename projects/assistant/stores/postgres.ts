// Conversations in Postgres, through LangGraph's own checkpointer. Loaded only for DATABASE_URL.
import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import pg from "pg";
import { codeOf, messageOf, WorkbookError } from "../../../lib/kit/system/errors.ts";
import type { Store } from "./store.ts";

/** A schema of its own: DATABASE_URL may be left over from another project that uses LangGraph. */
const SCHEMA = "workbook";
const KEY = `hashtext('${SCHEMA}'), hashtext($1)`;
/** No session has an empty name. */
const SETTING_UP = "";

export async function postgresStore(connectionString: string): Promise<Store> {
  const pool = new pg.Pool({ connectionString, connectionTimeoutMillis: 15_000 });
  // A connection that drops while idle would end the process. The next query reports it instead.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const checkpointer = new PostgresSaver(pool, undefined, { schema: SCHEMA });

  try {
    // Two processes that both find no tables would both try to make them.
    const client = await pool.connect();
    await client
      .query(`SELECT pg_advisory_lock(${KEY})`, [SETTING_UP])
      .then(() => checkpointer.setup())
      .finally(() => client.release(true));
  } catch (cause) {
    await pool.end();
    unusable(cause);
  }

  return {
    checkpointer,
    async names() {
      const sql = `SELECT thread_id FROM ${SCHEMA}.checkpoints
        GROUP BY thread_id ORDER BY max(checkpoint_id) DESC`;
      const { rows } = await pool.query<{ thread_id: string }>(sql).catch(unusable);
      return rows.map(({ thread_id }) => thread_id);
    },
    // An advisory lock lasts as long as its connection, so it also holds between machines.
    async tryToLock(name) {
      const client = await pool.connect().catch(unusable);
      const { rows } = await client
        .query<{ taken: boolean }>(`SELECT pg_try_advisory_lock(${KEY}) AS taken`, [name])
        .catch((cause: unknown) => {
          client.release(true);
          return unusable(cause);
        });
      if (!rows[0].taken) return void client.release();
      return () =>
        client.query(`SELECT pg_advisory_unlock(${KEY})`, [name]).then(
          () => client.release(),
          () => client.release(true),
        );
    },
    close: () => pool.end(),
  };
}

/** The address is left out, because it holds the password. */
function unusable(cause: unknown): never {
  throw new WorkbookError(
    `The Postgres in DATABASE_URL cannot be used (${messageOf(cause) || codeOf(cause)}).`,
    "Start it or correct the address, or remove DATABASE_URL to keep conversations in the workspace.",
    { cause },
  );
}
