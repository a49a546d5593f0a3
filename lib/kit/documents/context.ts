// More of a document than one passage: the text around it, or the whole.
import { WorkbookError } from "../system/errors.ts";
import { usingChroma } from "../vectors/collections.ts";
import { openStore, readEntries, type Passage, type PassageMetadata } from "./store.ts";
import { unpackVectors } from "./vectors.ts";

/** A shorter overlap could be chance. */
const MIN_OVERLAP = 20;

/** Two neighbouring chunks as one text, with what they share once. */
export function stitch(first: string, second: string): string {
  for (let size = Math.min(first.length, second.length); size >= MIN_OVERLAP; size--) {
    if (first.endsWith(second.slice(0, size))) return first + second.slice(size);
  }
  return `${first}\n\n${second}`;
}

async function passagesAt(revision: string, positions: number[]) {
  const ids = positions.map((position) => `${revision}-${position}`);
  const { passages } = await openStore();
  const rows = (await passages.get<PassageMetadata>({ ids })).rows();
  const byId = new Map(rows.map((row) => [row.id, row]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

/** A passage with the one before it and the one after it, where they are on its page. */
export function textAround({ text, page = 0, chunkId }: Passage): Promise<string> {
  const [revision, position] = chunkId?.split("-") ?? [];
  if (!position) return Promise.resolve(text);
  return usingChroma(async () => {
    const near = await passagesAt(
      revision,
      [-1, 0, 1].map((step) => Number(position) + step),
    );
    const onPage = near.filter(({ metadata }) => metadata?.page === page);
    for (const { metadata } of onPage) unpackVectors(metadata?.vectors);
    return onPage.length > 0 ? onPage.map(({ document }) => document ?? "").reduce(stitch) : text;
  });
}

/** The whole text of a document, as it was indexed. */
export function textOf(id: string): Promise<string> {
  return usingChroma(async () => {
    const entry = (await readEntries(await openStore())).find((one) => one.id === id);
    if (!entry?.revision) {
      throw new WorkbookError(`There is no document called "${id}".`, "See --list documents.");
    }
    const rows = await passagesAt(entry.revision, [...Array(entry.passages).keys()]);
    return rows
      .map(({ document }) => document ?? "")
      .reduce(stitch, "")
      .trim();
  });
}
