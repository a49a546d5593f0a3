import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, beforeEach, describe, test } from "node:test";
import { promisify } from "node:util";
import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { chunk } from "../../lib/chunks.ts";
import * as documents from "../../lib/documents.ts";
import { embed } from "../../lib/embeddings.ts";
import { dropCollections } from "../../lib/kit/vectors/collections.ts";
import { textAround, textOf } from "../../lib/kit/documents/context.ts";
import { HANDBOOK, handbookQuestions } from "../../lib/kit/documents/questions.ts";
import { pagesOf, readDocument } from "../../lib/kit/documents/read.ts";
import { openStore, writeEntry } from "../../lib/kit/documents/store.ts";
import { embedDocument } from "../../lib/kit/vectors/embedder.ts";
import { prepareReranker } from "../../lib/kit/vectors/cross-encoder/reranker.ts";
import { ensureChroma } from "../../lib/kit/services/index.ts";
import { root, settings } from "../../lib/kit/system/settings.ts";
import { loadTransformers } from "../../lib/kit/vectors/transformers.ts";
import { workspaceId } from "../../lib/kit/system/workspace-id.ts";
import { makePdf } from "../../scripts/samples/make-pdf.ts";
import { pretendOllama } from "./kit/services/pretend-ollama.ts";

const { deleteDocument, findPassages, flat, ingest, listDocuments, searchDocuments } = documents;
const fixture = (name) => readFileSync(join(import.meta.dirname, "fixtures", name));

async function read(name, content) {
  const texts = [];
  for await (const { text } of pagesOf(Buffer.from(content), name)) texts.push(text);
  return texts;
}

function docx(body, numbering = "") {
  const main = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';
  const xml = `<w:document ${main}><w:body>${body}</w:body></w:document>`;
  return zipSync({
    "word/document.xml": strToU8(xml),
    "word/numbering.xml": strToU8(`<w:numbering ${main}>${numbering}</w:numbering>`),
  });
}
const paragraph = (text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;

describe("chunk", () => {
  test("keeps every word, in order, in pieces no longer than the size", () => {
    const gaps = fc.array(fc.constantFrom(" ", " ", ". ", "\n", "\n\n"), { maxLength: 400 });
    const property = fc.property(gaps, fc.integer({ min: 50, max: 300 }), (between, size) => {
      const text = between.map((gap, i) => `w${i}w${gap}`).join("");
      const chunks = chunk(text, size, Math.floor(size / 5));
      assert.ok(chunks.every((one) => one.length <= size));
      const words = (all) => [...new Set(all.match(/w\d+w/g))];
      assert.deepEqual(words(chunks.join(" ")), words(text));
    });
    fc.assert(property, { seed: 1 });
  });

  test("overlaps by whole sentences, and cuts a text with no breaks", () => {
    const text = Array.from({ length: 60 }, (_, i) => `This is sentence number ${i}.`).join(" ");
    const [first, second] = chunk(text);
    const shared = first.slice(first.indexOf(second.slice(0, 30)));
    assert.match(shared, /^This is[^]{140,192}\.$/);
    assert.deepEqual(
      chunk("x".repeat(2000)).map(({ length }) => length),
      [1000, 1000, 400],
    );
  });
});

describe("readers", () => {
  test("the handbook's PDF says what its text says, columns and tables included", async () => {
    const headings = /^(Resident|Store): |(?<=\| )[^|:\n]+: /gm;
    const plain = ({ text }) => flat(text.replace(headings, "")).replaceAll("-", "");
    const [pdf, text] = [HANDBOOK, join(root, "data", "handbook.txt")].map(readDocument);
    const printed = await pdf;
    const written = await text;
    assert.equal(printed.length, 15);
    assert.deepEqual(printed.slice(1).map(plain), written.slice(1).map(plain));
    const { tuning, test } = handbookQuestions();
    for (const { page, evidence } of [...tuning, ...test]) {
      assert.ok(flat(printed[page - 1].text).includes(evidence), evidence);
    }
  });

  const column = (x, side, short = () => false) =>
    Array.from({ length: 24 }, (_, i) => {
      const rest = short(i) ? "" : " is one line of the prose in this column";
      return [x, 150 + 12 * i, `${side}${i}${rest}`];
    });
  const order = async (placed) => (await read("a.pdf", makePdf([placed])))[0].match(/[LRT]\d+/g);
  const labels = (placed) => placed.map(([, , text]) => text.split(" ")[0]);

  test("two columns read in order, however the file draws them", async () => {
    const title = [200, 110, "T0 a title that stands over both of the columns"];
    for (const short of [() => false, (i) => i % 3 > 0]) {
      const left = column(60, "L", short);
      const right = column(310, "R", short);
      const across = left.flatMap((line, i) => [line, right[i]]);
      for (const drawn of [[...left, ...right], [...right, ...left], across]) {
        assert.deepEqual(await order([title, ...drawn]), labels([title, ...left, ...right]));
      }
    }
  });

  test("a line that runs into the gutter does not split the columns", async () => {
    const left = column(60, "L");
    const right = column(270, "R");
    left[12][2] += " and more";
    assert.deepEqual(await order([...left, ...right]), labels([...left, ...right]));
  });

  test("a table reads across", async () => {
    const left = column(60, "L", () => true);
    const right = column(310, "R");
    const across = left.flatMap((line, i) => [line, right[i]]);
    assert.deepEqual(await order(across), labels(across));
  });

  test("Word and HTML keep a table's rows, and a merged cell in each of them", async () => {
    const cell = (text, merge = "") => `<w:tc><w:tcPr>${merge}</w:tcPr>${paragraph(text)}</w:tc>`;
    const rows = [
      cell("Ferry", '<w:vMerge w:val="restart"/>') + cell("Adult"),
      cell("", "<w:vMerge/>") + cell("Child"),
    ].map((row) => `<w:tr>${row}</w:tr>`);
    const wanted = ["Fares\n\nFerry | Adult\nFerry | Child"];
    const word = docx(`${paragraph("Fares")}<w:tbl>${rows.join("")}</w:tbl>`);
    assert.deepEqual(await read("A.DOCX", word), wanted);
    const html = `<nav>Home</nav><script>a()</script><h1>Fares</h1><p hidden>x</p>
      <table><tr><td rowspan=2>Ferry<td>Adult<tr><td>Child</table>`;
    assert.deepEqual(await read("a.htm", html), wanted);
    assert.deepEqual(await read("a.htm", html.toUpperCase()), [wanted[0].toUpperCase()]);
  });

  for (const [html, wanted] of [
    ["<ol><li>Mix<li><p>Bake</p><li hidden>x<li>Eat</ol>", "1. Mix\n\n2. Bake\n\n3. Eat"],
    ["<OL START=4><LI>a<LI VALUE=9>b<LI>c</OL>", "4. a\n9. b\n10. c"],
    ["<ol reversed><li>a<li>b</ol>", "2. a\n1. b"],
    ["<ol type=A start=26><li>a<li>b</ol>", "Z. a\nAA. b"],
    ["<ol type=i start=48><li>a<li>b</ol>", "xlviii. a\nxlix. b"],
    ["<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>", "1. a\n\nb\n\n2. c"],
    ["<ol><li><img></li></ol><p>After</p>", "After"],
  ]) {
    test(`a list is numbered as a browser numbers it: ${html}`, async () =>
      assert.deepEqual(await read("a.html", html), [wanted]));
  }

  test("a Word list that carries on after a paragraph does not count from 1 again", async () => {
    const numbering = `<w:abstractNum w:abstractNumId="0">
      <w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/></w:lvl></w:abstractNum>
      <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`;
    const listed = '<w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr>';
    const item = (text) => paragraph(text).replace("<w:p>", `<w:p>${listed}`);
    const word = docx(item("Mix") + item("Knead") + paragraph("Wait.") + item("Bake"), numbering);
    assert.deepEqual(await read("a.docx", word), ["1. Mix\n2. Knead\n\nWait.\n\n3. Bake"]);
  });

  test("Word keeps a field's text, and marks where an equation was", async () => {
    const run = (text) => `<w:r><w:t xml:space="preserve">${text}</w:t></w:r>`;
    const field = `<w:fldSimple w:instr="IF 2 > 1">${run("Zoë")}</w:fldSimple>`;
    const math = "<m:oMathPara><m:oMath><m:r><m:t>x</m:t></m:r></m:oMath></m:oMathPara>";
    const word = docx(`<w:p>${run("Dear ")}${field}${run(", solve ")}${math}${run(".")}</w:p>`);
    assert.deepEqual(await read("a.docx", word), ["Dear Zoë, solve [equation]."]);
  });

  test("text reads the same however it was saved", async () => {
    const text = "Café\n\nZoë pays £5.";
    for (const saved of [
      `\ufeff${text.replaceAll("\n", "\r\n")}`,
      text.normalize("NFD"),
      Buffer.from(text, "latin1"),
      Buffer.from(`\ufeff${text}`, "utf16le"),
    ]) {
      assert.deepEqual(await read("a.md", saved), [text]);
    }
  });
});

describe("the index", async () => {
  process.env.CHROMA_URL = await ensureChroma();
  const sandbox = mkdtempSync(join(tmpdir(), "documents é-"));
  const workspaces = new Set();
  let folder;

  beforeEach(async () => {
    folder = mkdtempSync(join(sandbox, "files-"));
    process.env.WORKSPACE_DIR = `${folder}-workspace`;
    workspaces.add(await workspaceId());
  });
  after(async () => {
    for (const id of workspaces) await dropCollections(id);
    rmSync(sandbox, { recursive: true });
  });

  function save(name, content) {
    mkdirSync(join(folder, name, ".."), { recursive: true });
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  }
  const texts = async (query) => (await findPassages(query)).map(({ text }) => text);
  const stored = async () => (await openStore()).passages.count();

  test("an edit replaces old chunks, and nothing is embedded twice", async () => {
    const path = save("lease.txt", "The rent is 900 pounds.\fNo pets are allowed.");
    assert.equal((await ingest(path)).embedded, 2);
    assert.deepEqual((await ingest(folder)).unchanged, ["lease.txt"]);
    save("lease.txt", "The rent is 950 pounds.\fNo pets are allowed.");
    assert.equal((await ingest(path)).embedded, 1);
    assert.equal(await stored(), 2);
    const found = await searchDocuments.invoke({ query: "What does the flat cost?" });
    assert.match(found, /^\[lease.txt p.1\]\nThe rent is 950 pounds/);

    renameSync(path, join(folder, "moved.txt"));
    const { added, removed, embedded } = await ingest(folder);
    assert.deepEqual([added, removed, embedded], [["moved.txt"], ["lease.txt"], 0]);
    assert.deepEqual([await deleteDocument("moved.txt"), await stored()], [true, 0]);
    assert.match(await searchDocuments.invoke({ query: "rent" }), /^No passage/);
  });

  test("what cannot be read is named, and the rest is indexed", async () => {
    save("broken.docx", "not a zip");
    save("cut.pdf", "%PDF-1.4\n1 0 obj");
    save("empty.txt", "");
    save("locked.pdf", fixture("encrypted.pdf"));
    save("mixed.pdf", makePdf([[[72, 200, "The boiler is serviced in May."]], "scan", "scan"]));
    save("photo.jpg", "x");
    save("scan.pdf", makePdf(["scan"]));
    save("sub/notes.md", "# Notes\n\nBins go out on Tuesday.");
    const { added, skipped } = await ingest(folder);
    assert.deepEqual(added, ["mixed.pdf", "sub/notes.md"]);
    const reasons = [
      /^broken.docx cannot be read as a Word/,
      /^cut.pdf is a damaged PDF/,
      /^empty.txt is empty/,
      /^locked.pdf is encrypted/,
      /^mixed.pdf has no text on pages 2-3/,
      /^photo.jpg is of a type that cannot be read/,
      /^scan.pdf has no text.*OCR/,
    ];
    assert.equal(skipped.length, reasons.length);
    reasons.forEach((reason, i) => assert.match(skipped[i].reason, reason));
    assert.deepEqual(await listDocuments(), [
      { id: "mixed.pdf", pages: 3, passages: 1 },
      { id: "sub/notes.md", passages: 1 },
    ]);

    const args = ["--import", "tsx", "scripts/search/cli.ts", "docs", "heating repairs", "--json"];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: root });
    const { score, ...best } = JSON.parse(stdout)[0];
    assert.deepEqual(best, { id: "mixed.pdf", text: "The boiler is serviced in May.", page: 1 });
    assert.ok(score > 0.15 && score <= 1);
  });

  test("a part number is found among near twins, in any letter case", async () => {
    const line = (i) => `Spare part KX-${4400 + i} is kept on shelf ${i % 7}.`;
    await ingest(save("stock.txt", Array.from({ length: 60 }, (_, i) => line(i)).join("\f")));
    for (const i of [3, 17, 41, 58]) {
      assert.equal((await texts(`where do I find kx-${4400 + i}?`))[0], line(i));
    }
  });

  test("the text around a passage, and a document's whole text, have no overlap twice", async () => {
    const sentences = Array.from({ length: 70 }, (_, i) => `Locker ${i} holds rope and a lantern.`);
    await ingest(save("lockers.txt", sentences.join(" ")));
    assert.equal(await textOf("lockers.txt"), sentences.join(" "));
    const [passage] = await findPassages("Locker 35");
    const around = await textAround(passage);
    assert.ok(around.includes(passage.text) && around.length > passage.text.length);
    assert.ok(sentences.join(" ").includes(around));
  });

  test("two files of one name are both kept, also when added at once", async () => {
    const paths = [save("a/notes.txt", "Apples ripen."), save("b/notes.txt", "Boats float.")];
    await Promise.all(paths.map((path) => ingest(path)));
    assert.equal(new Set((await listDocuments()).map(({ id }) => id)).size, 2);
  });

  test("a kill in mid-write leaves the old text whole, and the next run carries on", async () => {
    const path = save("lockers.txt", "Locker 1 is empty.");
    await ingest(path);
    save("lockers.txt", Array.from({ length: 40 }, (_, i) => `Locker ${i} has rope.`).join("\f"));
    const code = `import { ingest } from "./lib/documents.ts";
      const onProgress = (done) => done === 35 && process.kill(process.pid, "SIGKILL");
      await ingest(process.argv[1], { onProgress });`;
    const args = ["--import", "tsx", "--input-type=module", "-e", code, path];
    await once(spawn(process.execPath, args, { cwd: root, stdio: "inherit" }), "exit");
    assert.equal(await stored(), 33);
    assert.deepEqual(await texts("What is in the locker?"), ["Locker 1 is empty."]);

    rmSync(join(settings.workspaceDir, "locks"), { recursive: true }); // Or wait until it is stale.
    const progress = [];
    const { embedded } = await ingest(path, { onProgress: (...now) => progress.push(now) });
    assert.deepEqual([embedded, await stored()], [8, 40]);
    assert.deepEqual([progress.length, progress.at(-1)], [40, [40, 40, "lockers.txt"]]);
  });

  test("an entry of version 1 is read, and a newer one is reported and kept", async () => {
    const store = await openStore();
    const entry = JSON.parse(fixture("document-entry-v1.json"));
    await writeEntry(store, entry);
    assert.deepEqual(await listDocuments(), [{ id: "lease.pdf", pages: 2, passages: 3 }]);
    await writeEntry(store, { ...entry, version: 2 });
    await assert.rejects(ingest(save("a.txt", "Text.")), /newer version.*left as it is/);
    assert.equal(await store.entries.count(), 1);
  });

  test("ollama:nomic-embed-text gets its prefixes, and an index of its own", async (t) => {
    await ingest(save("local.txt", "Embedded in this process."));
    const ollama = await pretendOllama(["nomic-embed-text", "other"], (send, _, { model }) =>
      send(200, { model, embeddings: [[3, 4]] }),
    );
    const { EMBED_MODEL = "", OLLAMA_HOST = "" } = process.env;
    t.after(() => (ollama.close(), Object.assign(process.env, { EMBED_MODEL, OLLAMA_HOST })));
    Object.assign(process.env, { EMBED_MODEL: "ollama:nomic-embed-text", OLLAMA_HOST: ollama.url });

    assert.deepEqual(await listDocuments(), []);
    await ingest(save("a.txt", "Boats float."));
    assert.deepEqual(await texts("Do boats sink?"), ["Boats float."]);
    const inputs = () => [...new Set(ollama.chats.splice(0).map(({ input }) => input))];
    assert.deepEqual(inputs(), ["search_document: Boats float.", "search_query: Do boats sink?"]);

    // The finer vectors are stored, so a search in a new process embeds only its question.
    const rules =
      "Boats must be tied up at night. Oars go in the long shed.\n\nNo fishing from the pier.";
    await ingest(save("rules.txt", rules));
    inputs();
    const args = ["--import", "tsx", "scripts/search/cli.ts", "docs", "oars"];
    await promisify(execFile)(process.execPath, args, { cwd: root });
    assert.deepEqual(inputs(), ["search_query: oars"]);

    process.env.EMBED_MODEL = "ollama:other";
    assert.deepEqual([await embedDocument("a"), inputs()], [[0.6, 0.8], ["a"]]);
    process.env.EMBED_MODEL = "ollama:absent";
    await assert.rejects(embed("a"), /ollama pull absent/);
  });
});

test("the converted cross-encoder scores as its makers' model card says", async () => {
  const folder = await prepareReranker();
  const { AutoModelForSequenceClassification, AutoTokenizer } = await loadTransformers();
  const tokenizer = await AutoTokenizer.from_pretrained(folder);
  const model = await AutoModelForSequenceClassification.from_pretrained(folder);
  const text_pair = [
    "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
    "Berlin is well known for its museums.",
  ];
  const questions = text_pair.map(() => "How many people live in Berlin?");
  const { logits } = await model(tokenizer(questions, { text_pair, padding: true }));
  [8.607, -4.32].forEach((card, i) => assert.ok(Math.abs(logits.data[i] - card) < 0.4, `${i}`));
});
