// Runs one SELECT in SQLite, compiled to WebAssembly. The database exists only in memory.
import { createRequire } from "node:module";
import { join } from "node:path";
import { job, print, runJob } from "./guest.mjs";

const startSqlite = createRequire(import.meta.url)(join(job.engine, "dist", "sql-wasm.js"));
const database = new (await startSqlite()).Database();

database.run("PRAGMA temp_store = MEMORY; BEGIN");
for (const { name, columns, rows } of job.tables ?? []) {
  // REAL keeps 7 / 2 from being 3, and NOCASE lets 'paris' find Paris.
  const typed = columns.map(
    (column) => `"${column.name}" ${column.type === "number" ? "REAL" : "TEXT COLLATE NOCASE"}`,
  );
  database.run(`CREATE TABLE "${name}" (${typed.join()})`);
  const insert = database.prepare(`INSERT INTO "${name}" VALUES (${typed.map(() => "?").join()})`);
  for (const row of rows) insert.run(row);
}
database.run("COMMIT; PRAGMA query_only = ON");

runJob(() => {
  const statement = database.prepare(job.code);
  print(`${JSON.stringify(statement.getColumnNames())}\n`);
  while (statement.step()) print(`${JSON.stringify(statement.get())}\n`);
  return {};
});
