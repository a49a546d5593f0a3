// Where the search subgraph looks. A source turns a query into a few sentences, best first.
import { chunk } from "../../../lib/chunks.ts";
import { embed, similarity } from "../../../lib/embeddings.ts";
import { embedDocument } from "../../../lib/kit/vectors/embedder.ts";
import { shortlist } from "../../../lib/kit/web/shortlist.ts";

export interface Passage {
  text: string;
  /** An address or a file's name. */
  from: string;
}

export type Source = (query: string) => Promise<Passage[]>;

const PAGES = 3;
const PASSAGES = 4;
const sentences = new Intl.Segmenter("en", { granularity: "sentence" });

/** Sentences, each under its title. A table's row takes its headings along, or it means nothing. */
export function passagesOf(text: string, from: string, title = ""): Passage[] {
  let headings: string[] | undefined;
  const pieces = text
    .replace(/(?<=^[^|\n]{50,}[^.!?:\n])\n(?=[^|\n#*[-])/gm, " ") // Lines that a page's width broke.
    .split("\n")
    .flatMap((line) => {
      const cells = line
        .replace(/^\||\|$/g, "")
        .split("|")
        .map((cell) => cell.trim());
      if (cells.length < 2) {
        headings = undefined;
        return chunk(line, 2000, 0).flatMap((part) =>
          [...sentences.segment(part)].map(({ segment }) => segment),
        );
      }
      if (/^[-:| ]+$/.test(line)) return [];
      if (headings) return [cells.map((cell, at) => `${headings![at] ?? ""}: ${cell}`).join("; ")];
      headings = cells;
      return [];
    });
  return pieces
    .flatMap((piece) => chunk(piece, 400, 0))
    .filter((piece) => piece !== title && !piece.startsWith("#"))
    .map((piece) => ({ text: title ? `${title}: ${piece}` : piece, from }));
}

const stemsOf = (text: string): Set<string> =>
  new Set(
    text
      .toLowerCase()
      .match(/[\p{L}\p{N}]{4,}/gu)
      ?.map((word) => word.slice(0, 5)),
  );

/** By meaning, and by shared words, since an embedding blurs the names that a question turns on. */
async function best(passages: Passage[], query: string): Promise<Passage[]> {
  const byText = new Map(passages.map((passage) => [passage.text, passage]));
  const wanted = await embed(query);
  const stems = [...stemsOf(query)];
  const scored: [number, Passage][] = [];
  for (const text of shortlist([...byText.keys()], query)) {
    const own = stemsOf(text);
    const shared = stems.filter((stem) => own.has(stem)).length / (stems.length || 1);
    scored.push([similarity(wanted, await embedDocument(text)) + shared, byText.get(text)!]);
  }
  return scored
    .sort(([a], [b]) => b - a)
    .slice(0, PASSAGES)
    .map(([, passage]) => passage);
}

export function textSource(text: string, name: string): Source {
  const passages = passagesOf(text, name);
  return (query) => best(passages, query);
}

/** Code opens the first few results, so the model never has to choose an address or copy one. */
export const webSource: Source = async (query) => {
  const { findPages, readPage } = await import("../../../lib/web.ts");
  const pages = (await findPages(query, PAGES)).map(async ({ url, title, snippet }) => {
    const { text } = await readPage(url).catch(() => ({ text: snippet }));
    return passagesOf(text, url, title);
  });
  return best((await Promise.all(pages)).flat(), query);
};
