import assert from "node:assert/strict";
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { prepareClip } from "../../../lib/kit/vectors/picture-model.ts";
import { fetchModel, modelsDir } from "../../../lib/kit/vectors/transformers.ts";
import { oneFileAgent } from "../../../site/starters/one-file.ts";
import { stubOllama } from "../../projects/agent/stub-ollama.ts";
import { stubOpenAI } from "../../lib/kit/chat/stub-openai.ts";
import { unpack } from "./empty-folder.ts";

const agent = oneFileAgent();
const plan = (...steps) => JSON.stringify({ steps });
const use = (name, args) => plan({ [name]: args });
const answer = (text) => plan({ answer: text });

/** Each row is a question, the model's replies to it, and the lines that the reader should see. */
async function chat(folder, rows: [string, string[], ...RegExp[]][], settings = {}) {
  const ollama = await stubOllama(rows.flatMap(([, replies]) => replies));
  const input = rows.map(([question]) => `${question}\n`).join("");
  const { stdout, stderr, code } = await folder.run(
    { OLLAMA_HOST: ollama.url, ...settings },
    { input },
  );
  assert.equal(code, 0, stderr);
  const answers = stdout.split("\n").filter((line) => line && !/^(\[\w+\]|\s)/.test(line));
  const expected = rows.flatMap(([, , ...lines]) => lines);
  assert.equal(answers.length, expected.length, stdout);
  expected.forEach((line, i) => assert.match(answers[i], line));
  assert.doesNotMatch(stdout, /fix your mistakes/);
  return { requests: ollama.requests, stdout, stderr };
}

test("it is short, and the commands beside it install every package that it imports", () => {
  assert.ok(agent.source.split("\n").length < 320);
  const install = agent.fromScratch.find((command) => command.startsWith("npm install"))!;
  const imports = ts
    .preProcessFile(agent.source, true, true)
    .importedFiles.map(({ fileName }) => fileName);
  for (const name of imports.filter((name) => !name.startsWith("node:"))) {
    assert.ok(install.includes(` ${/^(@[^/]+\/)?[^/]+/.exec(name)![0]}@`), name);
  }
  assert.match(agent.fromScratch.join("\n"), /type=module "overrides\.sharp=/);
});

test("alone in a folder, it calculates, saves only as asked, and passes on no invention", async () => {
  const folder = unpack(agent, (path) => ["local-agent.ts", "package.json"].includes(path));
  const save = (filename, text) => use("write_text", { filename, text });
  const sum = (expression) => [use("calc", { expression })];
  const { requests } = await chat(folder, [
    [
      "Work out 17% of 1,800 and save it to vat.txt",
      [
        plan(
          { calc: { expression: "17% of 1,800" } },
          { write_text: { filename: "vat.txt", text: "a guess" } },
        ),
        save("vat.txt", "306"),
      ],
      /^17% of 1,800 = 306$/,
      /^Saved files\/vat\.txt\.$/,
    ],
    ["Hello", [answer("Hi!")], /^Hi!$/],
    ["Add 0.1 and 0.2", [...sum("0.1 + 0.2"), answer("It is 0.4.")], /^0\.1 \+ 0\.2 = 0\.3$/],
    ["Put tea in vat.txt", [save("vat.txt", "tea")], /vat\.txt exists\. Nothing was saved/],
    ["Put tea in ../up.txt", [save("../up.txt", "tea")], /Use a name like/],
    ["Power", [...sum("2^64 + 1"), answer("A lot.")], / = 18446744073709551617$/],
    ["Third", [...sum("1 / 3"), answer("It is 0.333333333333333.")], /3 \(rounded\)$/],
    ["Days", sum("2024-03-01 - 2024-01-01"), /no dates/],
    [
      "Divide it into z.txt, and mail it",
      [
        plan(
          { calc: { expression: "2 / 0" } },
          { write_text: { filename: "z.txt", text: "?" } },
          { send_mail: "it" },
        ),
      ],
      /no finite value/,
      /^Nothing was saved/,
      /^I have no tool to send mail/,
    ],
    ["Sum it", sum("sqrt(evaluate(1))"), /is not arithmetic/],
    ["Divide", sum("1 / 0"), /no finite value/],
    ["Any courses?", [use("search_courses", { query: "x" })], /There is no courses\.csv/],
    ["Any photos?", [use("search_images", { query: "x" })], /no pictures in images/],
  ]);
  assert.deepEqual(readdirSync(join(folder.dir, "files")), ["vat.txt"]);
  assert.equal(readFileSync(join(folder.dir, "files/vat.txt"), "utf8"), "306");
  assert.deepEqual(readdirSync(folder.dir).sort(), [
    "files",
    "local-agent.ts",
    "node_modules",
    "package.json",
  ]);

  const filling = JSON.stringify(requests[1].format);
  assert.match(filling, /"filename":\{[^}]*"enum":\["vat.txt"\]/);
  assert.doesNotMatch(filling, /calc|answer/);
  for (const question of [/^Hello/, /^Sum it/]) {
    const request = requests.find(({ messages }) => question.test(messages.at(-1).content));
    assert.doesNotMatch(JSON.stringify(request.format), /write_text/);
  }
});

test("with data beside it, it finds a course by meaning or code, and a picture by what it shows", async () => {
  const folder = unpack(
    agent,
    (path) => !path.startsWith("images/") || /\/(coffee|dog|castle)\./.test(path),
  );
  // The course's models stand where the file would download them to.
  await fetchModel(
    "Xenova/all-MiniLM-L6-v2",
    ["config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model_quantized.onnx"],
    "EMBED_MODEL",
  );
  const CLIP_MODEL = relative(modelsDir(), await prepareClip()).replaceAll("\\", "/");
  symlinkSync(modelsDir(), join(folder.dir, "models"), "junction");
  const rows = [
    "code;title;description",
    'EVE1;Sourdough;"Bake a loaf, slowly"',
    "",
    "EVE2;Bicycle repair;Mend punctures",
  ];
  writeFileSync(join(folder.dir, "courses.csv"), `\uFEFF${rows.join("\r\n")}`);
  writeFileSync(join(folder.dir, "images/broken.jpg"), "not a picture");
  const search = (query) => use("search_courses", { query });
  const { stdout, stderr } = await chat(
    folder,
    [
      [
        "Bread?",
        [search("making bread"), answer("Take EVE9.")],
        /^EVE1 Sourdough: Bake a loaf, slowly$/,
      ],
      ["What is eve2?", [search("eve2"), answer("EVE2 mends bicycles.")], /^EVE2 mends/],
      ["Stars?", [search("astrophysics")], /^No courses match/],
      [
        "Coffee?",
        [use("search_images", { query: "a cup of coffee" }), answer("See coffee.jpg.")],
        /^See coffee/,
      ],
    ],
    { CLIP_MODEL },
  );
  assert.match(stdout, /best first: coffee\.jpg/);
  assert.match(stderr, /Skipped images\/broken\.jpg/);
});

test("it names the command for a missing Ollama or model", async () => {
  const { run } = unpack(agent, (path) => !path.includes("/"));
  const { url } = await stubOllama([{ status: 404, error: "model 'mine' not found" }]);
  const down = await run({}, { args: ["Hello"] });
  const lacking = await run({ OLLAMA_HOST: url, CHAT_MODEL: "mine" }, { args: ["Hello"] });
  assert.match(down.stderr, /^Ollama does not answer at .* Run: ollama serve\n$/);
  assert.match(lacking.stderr, /Run: ollama pull mine\n$/);
  assert.deepEqual([down.code, lacking.code], [1, 1]);
});

test("it calls a slow Ollama slow", async () => {
  const { dir, run } = unpack(agent, (path) => !path.includes("/"));
  // What Node's fetch throws after 300 s without headers.
  const cause = '{ code: "UND_ERR_HEADERS_TIMEOUT" }';
  const slow = `globalThis.fetch = () => Promise.reject(new TypeError("fetch failed", { cause: ${cause} }));`;
  writeFileSync(join(dir, "slow.cjs"), slow);
  const { stderr } = await run({ NODE_OPTIONS: "--require ./slow.cjs" }, { args: ["Hello"] });
  assert.match(stderr, /^The model was silent for five minutes/);
});

test("CHAT_URL gets the schema and its own key", async (t) => {
  const { run } = unpack(agent, (path) => !path.includes("/"));
  const server = await stubOpenAI(t, () => answer("Hi!"));
  const settings = { CHAT_URL: server.url, CHAT_API_KEY: "mine", OPENAI_API_KEY: "sk-other" };
  const { stdout, stderr } = await run(settings, { args: ["Hello"] });
  assert.equal(stdout, "Hi!\n", stderr);
  assert.ok(server.requests[0].response_format.json_schema.schema.properties.steps);
  assert.equal(server.headers[0].authorization, "Bearer mine");
});
