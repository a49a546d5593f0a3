// Every checkpoint holds the whole conversation, so stored naively a thread grows with the square
// of its length. Here a list is a chain, as in git: each item names the one before it, and a
// checkpoint names only the last. Lists that start alike share their rows, and so do branches.
import { createHash } from "node:crypto";
import { damaged, type Database } from "./database.ts";

interface Item {
  hash: string;
  previous: string;
  value: string;
}

const EMPTY = "";

const hashOf = (previous: string, value: string): string =>
  createHash("sha256").update(`${previous}\n${value}`).digest("base64url").slice(0, 22);

/** Stores the items that the thread does not have yet, and returns the list's name. */
export function saveList(database: Database, thread: string, values: string[]): string {
  const items: Item[] = [];
  for (const value of values) {
    const previous = items.at(-1)?.hash ?? EMPTY;
    items.push({ hash: hashOf(previous, value), previous, value });
  }
  const isStored = ({ hash }: Item) =>
    database.all("SELECT 1 FROM items WHERE thread = ? AND hash = ?", thread, hash).length > 0;
  for (const { hash, previous, value } of items.slice(items.findLastIndex(isStored) + 1)) {
    database.run("INSERT INTO items VALUES (?, ?, ?, ?)", thread, hash, previous, value);
  }
  return items.at(-1)?.hash ?? EMPTY;
}

export function loadList(database: Database, thread: string, name: string): string[] {
  // UNION, not UNION ALL: a damaged chain that loops must still end.
  const rows = database.all<Item>(
    `WITH RECURSIVE chain(hash) AS (SELECT ?2 UNION
       SELECT previous FROM chain CROSS JOIN items ON thread = ?1 AND items.hash = chain.hash)
     SELECT items.hash, previous, value
     FROM chain CROSS JOIN items ON thread = ?1 AND items.hash = chain.hash`,
    thread,
    name,
  );
  const items = new Map(rows.map((item) => [item.hash, item]));
  const values: string[] = [];
  for (let hash = name; hash !== EMPTY;) {
    const item = items.get(hash);
    if (!item || hashOf(item.previous, item.value) !== hash) {
      throw damaged(database.file, `a message of "${thread}" is missing or changed`);
    }
    values.push(item.value);
    hash = item.previous;
  }
  return values.reverse();
}
