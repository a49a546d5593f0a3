// Document search: whether it finds the right passage, and how it bears a long file.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { findPassages, flat, ingest, type Passage } from "../../lib/documents.ts";
import { embed } from "../../lib/embeddings.ts";
import { HANDBOOK, handbookQuestions } from "../../lib/kit/documents/questions.ts";
import { nearestPassages } from "../../lib/kit/documents/store.ts";
import { partsOf } from "../../lib/kit/documents/vectors.ts";
import { prepareReranker } from "../../lib/kit/vectors/cross-encoder/reranker.ts";
import { loadTransformers } from "../../lib/kit/vectors/transformers.ts";
import { makePdf, type Sheet } from "../samples/make-pdf.ts";

type Search = (question: string) => Promise<Passage[]>;

const nearest: Search = async (question) => nearestPassages(await embed(question), 20);

async function crossEncoder(): Promise<Search> {
  const folder = await prepareReranker();
  const { AutoModelForSequenceClassification, AutoTokenizer } = await loadTransformers();
  const tokenizer = await AutoTokenizer.from_pretrained(folder);
  const model = await AutoModelForSequenceClassification.from_pretrained(folder);
  return async (question) => {
    const candidates = await nearest(question);
    for (const one of candidates) {
      const pair = tokenizer(question, { text_pair: one.text, truncation: true });
      one.score = (await model(pair)).logits.data[0];
    }
    return candidates.sort((a, b) => b.score - a.score);
  };
}

export async function passages() {
  await ingest(HANDBOOK);
  const { test, unrelated } = handbookQuestions();
  const searches = { vectors: nearest, findPassages, "cross-encoder": await crossEncoder() };
  const figures: Record<string, number> = { questions: test.length };
  for (const [name, search] of Object.entries(searches)) {
    const places: number[] = [];
    for (const { question, page, evidence } of test) {
      const isRight = (one: Passage) => one.page === page && flat(one.text).includes(evidence);
      places.push((await search(question)).findIndex(isRight));
    }
    for (const k of [1, 5]) {
      figures[`${name} top ${k}`] = places.filter((place) => place >= 0 && place < k).length;
    }
  }
  let refused = 0;
  for (const question of unrelated.test) refused += Number(!(await findPassages(question))[0]);
  return { ...figures, unrelated: unrelated.test.length, "unrelated, no passage": refused };
}

/** Beside a search that must first embed the paragraphs and sentences of its 20 best passages. */
export async function search() {
  await ingest(HANDBOOK);
  const questions = handbookQuestions().tuning.slice(0, 5);
  await findPassages("Load the model before any clock starts.");
  let stored = 0;
  let embedded = 0;
  for (const { question } of questions) {
    const start = performance.now();
    await findPassages(question);
    const searched = performance.now();
    const parts = (await nearest(question)).flatMap(({ text }) => partsOf(text));
    for (const part of new Set(parts)) await embed(part);
    stored += searched - start;
    embedded += performance.now() - searched;
  }
  const each = (ms: number) => ms / questions.length;
  return {
    "ms, stored vectors": each(stored),
    "ms, embedding them": each(embedded),
    ratio: embedded / stored,
  };
}

export async function pdf(folder: string) {
  const pages = 1000;
  const sheets = Array.from({ length: pages }, (_, i): Sheet => {
    return [[72, 200, `Locker ${i + 1} holds ${((i * 37) % 90) + 2} coils of rope and a lantern.`]];
  });
  const file = join(folder, "long.pdf");
  const bytes = makePdf(sheets);
  mkdirSync(folder);
  writeFileSync(file, bytes);
  const { extractText } = await import("unpdf");
  await embed("Load the model before any clock starts.");

  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc") as () => void;
  const heap: number[] = [];
  const resident: number[] = [];
  function onProgress(done: number): void {
    if (done % 250 !== 0) return;
    collectGarbage();
    heap.push(Math.round(process.memoryUsage().heapUsed / 1e6));
    resident.push(Math.round(process.memoryUsage().rss / 1e6));
  }
  const start = performance.now();
  const { embedded } = await ingest(file, { onProgress });
  const ingested = performance.now();
  for (const text of (await extractText(new Uint8Array(bytes))).text) await embed(text);
  const ours = ingested - start;
  const bare = performance.now() - ingested;
  return {
    pages,
    embedded,
    seconds: ours / 1000,
    "times the bare loop": ours / bare,
    "heap MB, by quarter": heap,
    "resident MB, by quarter": resident,
    "embedded a second time": (await ingest(file)).embedded,
  };
}
