// A whole local agent in one file: four tools, and a graph in which a small model chooses among them.
//   npx tsx local-agent.ts "Work out 15% of 2,340 and save it to tip.txt"    (no question: a chat)
// It searches courses.csv and images/ in the current folder, and writes only into files/.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { AIMessage, HumanMessage, ToolMessage, type BaseMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { END, MessagesValue, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { ChatOllama } from "@langchain/ollama";
import type { Tensor } from "@xenova/transformers";
import { parse as parseCsv } from "csv-parse/sync";
import { z } from "zod";

const CLIP_MODEL = process.env.CLIP_MODEL || "Xenova/clip-vit-base-patch32";
// No traces are uploaded, and no OpenAI account's details go to another server.
for (const name in process.env) if (/^(LANG.+TRACING|OPENAI_)/.test(name)) delete process.env[name];

// ---- The model: in Ollama, or on the OpenAI-compatible server that CHAT_URL names ----

/** As in Ollama's own clients, "box" means port 11434, and "http://box" port 80. */
function ollamaAddress(text: string) {
  const host = /^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(text) ? `[${text}]` : text;
  const url = new URL(text.includes("://") ? text : `http://${host.replace(/^:/, "0.0.0.0:")}`);
  if (!/:\/\/|:\d+(\/|$)/.test(host)) url.port = "11434";
  if (["0.0.0.0", "[::]", "localhost"].includes(url.hostname)) url.hostname = "127.0.0.1";
  return url.href.replace(/\/+$/, "");
}

const { CHAT_URL, CHAT_API_KEY } = process.env;
const CHAT_MODEL = process.env.CHAT_MODEL || "qwen3:1.7b";
const SERVER = CHAT_URL || ollamaAddress(process.env.OLLAMA_HOST || "127.0.0.1");
const isRemote = !/^\w+:\/\/(127\.0\.0\.1|localhost|\[::1\])(:|\/|$)/.test(SERVER);
if (CHAT_URL && isRemote) console.error(`Your questions leave this machine for ${SERVER}.`);

/** The model's reply to the messages, held to a JSON schema. */
async function askModel(messages: [string, string][], schema: Record<string, unknown>) {
  const both = { model: CHAT_MODEL, temperature: 0, maxRetries: 0 };
  if (!CHAT_URL) {
    const options = { baseUrl: SERVER, think: false, numCtx: 4096, numPredict: 400 };
    const model = new ChatOllama({ ...both, ...options });
    const { text, response_metadata } = await model.invoke(messages, { format: schema });
    if (response_metadata.done_reason === "length") throw new Error("The reply ran too long.");
    return text;
  }
  const { ChatOpenAI } = await import("@langchain/openai");
  const configuration = { baseURL: SERVER, apiKey: CHAT_API_KEY || "none" };
  const response_format = { type: "json_schema" as const, json_schema: { name: "reply", schema } };
  const model = new ChatOpenAI({ ...both, configuration, maxTokens: 2000 }); // With room to think.
  return (await model.invoke(messages, { response_format })).text;
}

// ---- Search by meaning. The vectors live in a list; past a few thousand, keep them in Chroma. ----

/** Puts off slow work until it is first needed, and keeps its result. */
function once<T>(work: () => Promise<T>): () => Promise<T> {
  let result: T | undefined;
  return async () => (result ??= await work());
}

const transformers = once(async () => {
  const library = await import("@xenova/transformers");
  library.env.cacheDir = "models"; // Each model is downloaded on first use.
  library.env.remoteHost = process.env.HF_ENDPOINT || library.env.remoteHost;
  return library;
});

function nearest(query: number[], entries: { text: string; vector: number[] }[]) {
  const cosine = (vector: number[]) => vector.reduce((sum, x, i) => sum + x * query[i], 0);
  const hits = entries.map(({ text, vector }) => ({ text, score: cosine(vector) }));
  return hits.sort((a, b) => b.score - a.score).slice(0, 3);
}

const catalogue = once(async () => {
  if (!existsSync("courses.csv")) throw new Error("There is no courses.csv in this folder.");
  const { pipeline } = await transformers();
  const extractor = await pipeline("feature-extraction", "Xenova/all-MiniLM-L6-v2");
  const embed = async (text: string): Promise<number[]> =>
    (await extractor(text, { pooling: "mean", normalize: true })).tolist()[0];
  const entries = [];
  const csv = readFileSync("courses.csv", "utf8");
  const delimiter = /[,;\t]/.exec(csv)?.[0];
  const rule = "courses.csv must be UTF-8, and start with the columns code, title, description.";
  if (!/^\W*code\W+title\W+description/i.test(csv) || csv.includes("\uFFFD")) throw new Error(rule);
  for (const row of parseCsv(csv, { bom: true, from: 2, skip_empty_lines: true, delimiter })) {
    const [code, title, description, level] = row;
    const text = `${code} ${title}${level ? ` (${level})` : ""}: ${description}`;
    entries.push({ code: code.toUpperCase(), text, vector: await embed(text) });
  }
  return { embed, entries };
});

const album = once(async () => {
  const all = existsSync("images") ? readdirSync("images") : [];
  const names = all.filter((name) => /^[^.].*\.(jpe?g|png|webp)$/i.test(name));
  if (names.length === 0) throw new Error("There are no pictures in images/ in this folder.");
  const library = await transformers();
  const tokenizer = await library.AutoTokenizer.from_pretrained(CLIP_MODEL);
  const processor = await library.AutoProcessor.from_pretrained(CLIP_MODEL);
  const isSiglip = /siglip/i.test(CLIP_MODEL);
  const Reader = isSiglip ? library.SiglipTextModel : library.CLIPTextModelWithProjection;
  const Viewer = isSiglip ? library.SiglipVisionModel : library.CLIPVisionModelWithProjection;
  const reader = await Reader.from_pretrained(CLIP_MODEL);
  const viewer = await Viewer.from_pretrained(CLIP_MODEL);
  const vectorIn = (out: Record<string, Tensor>): number[] =>
    (out.text_embeds ?? out.image_embeds ?? out.pooler_output).normalize().tolist()[0];
  async function embed(text: string) {
    const tokens = tokenizer(text, { truncation: true, padding: isSiglip && "max_length" });
    // The vector is read at the end token, which truncation cuts off.
    tokens.input_ids.data.fill(BigInt(tokenizer.encode("a").at(-1)!), -1);
    return vectorIn(await reader(tokens));
  }
  const entries = [];
  for (const name of names) {
    const picture = await library.RawImage.read(`images/${name}`).catch(() => undefined);
    if (!picture) console.error(`Skipped images/${name}, which cannot be read.`);
    else entries.push({ text: name, vector: vectorIn(await viewer(await processor(picture))) });
  }
  return { embed, entries };
});

// ---- The four tools ----

async function calculate({ expression }: { expression: string }) {
  const { create, all } = await import("mathjs");
  const { parse } = create(all, { number: "BigNumber", precision: 200 });
  if (/\d{4}-\d\d-\d\d|!/.test(expression)) throw new Error("I take no dates or factorials.");
  const plain = expression.replace(/(?<=\d),(?=\d{3}\b)/g, "").replace(/% of/g, "% *");
  const tree = parse(plain.replaceAll("×", "*").replaceAll("**", "^"));
  // A model wrote this text, so anything but arithmetic is refused before it runs.
  const allowed = /^(Constant|Operator|Parenthesis)Node$|^(sqrt|abs|round|pi)(\(|$)/;
  const [stranger] = tree.filter((node) => !allowed.test(node.type) && !allowed.test(`${node}`));
  if (stranger) throw new Error(`${stranger} is not arithmetic.`);
  const value = tree.evaluate();
  if (!value?.isFinite?.()) throw new Error(`${expression} has no finite value.`);
  const shown = value.isInteger() && value.e < 100 ? value.toFixed() : `${value.toSD(15)}`;
  return `${expression} = ${shown}${value.toSD(190).eq(shown) ? "" : " (rounded)"}`;
}

async function searchCourses({ query }: { query: string }) {
  const { embed, entries } = await catalogue();
  const named = entries.filter(({ code }) => query.toUpperCase().split(/\W+/).includes(code));
  const similar = nearest(await embed(query), entries).filter(({ score }) => score > 0.3);
  if (named.length + similar.length === 0) throw new Error(`No courses match "${query}".`);
  return (named.length > 0 ? named : similar).map(({ text }) => text).join("\n");
}

async function searchImages({ query }: { query: string }) {
  const { embed, entries } = await album();
  const hits = nearest(await embed(`a photo of ${query}`), entries);
  return `Closest pictures, best first: ${hits.map(({ text }) => text).join(", ")}`;
}

function writeText({ filename, text }: { filename: string; text: string }) {
  if (!/^[\p{L}\p{N}_-]+\.\w+$/u.test(filename)) throw new Error("Use a name like notes.txt.");
  if (existsSync(`files/${filename}`)) throw new Error(`${filename} exists. Nothing was saved.`);
  mkdirSync("files", { recursive: true });
  writeFileSync(`files/${filename}`, text, { flag: "wx" });
  return `Saved files/${filename}.`;
}

const text = z.string();
const query = z.object({ query: z.string() });
const sum = z.object({ expression: text });
const file = z.object({ filename: text, text });
const tools = [
  tool(calculate, { name: "calc", description: "Work out arithmetic.", schema: sum }),
  tool(searchCourses, { name: "search_courses", description: "Find courses.", schema: query }),
  tool(searchImages, { name: "search_images", description: "Find my photos.", schema: query }),
  tool(writeText, { name: "write_text", description: "Save text to a file.", schema: file }),
];

// ---- The agent: the model plans the whole request under a schema, and code follows the plan ----

const SYSTEM = `You are a helpful assistant. Reply in JSON, with a step for each thing that is asked.
answer: Chat, facts, advice and anything else that you know yourself.
${tools.map(({ name, description }) => `${name}: ${description}`).join("\n")}
For any other action, make up a name.`;
const EXAMPLES = `What is sixty-two times 19? And are there any courses about weaving?
{"steps":[{"calc":{"expression":"62 * 19"}},{"search_courses":{"query":"weaving"}}]}
Order me a pizza
{"steps":[{"order_food":"a pizza"}]}
Do I have a photo of a red tractor?
{"steps":[{"search_images":{"query":"a red tractor"}}]}
Work out 35% of 640 and save it to share.txt
{"steps":[{"calc":{"expression":"35% of 640"}},{"write_text":{"filename":"share.txt","text":"?"}}]}
Who composed The Magic Flute?
{"steps":[{"answer":"Mozart composed it."}]}`;
const shown = EXAMPLES.split("\n").map((line, i): [string, string] => [
  i % 2 ? "ai" : "user",
  line,
]);

type Step = [name: string, input: string | Record<string, unknown>];
const State = new StateSchema({ messages: MessagesValue, plan: z.custom<Step[]>() });

const hasFailed = (message: BaseMessage) => (message as ToolMessage).status === "error";
/** ToolNode puts words for a model around an error. */
const resultOf = (message: BaseMessage) =>
  hasFailed(message) ? message.text.replace(/^Error: |\n.*$/g, "") : message.text;

function asChat(message: BaseMessage): [string, string] {
  if (message.type === "tool") return ["user", `Result:\n${resultOf(message)}`];
  if (!AIMessage.isInstance(message)) return ["user", message.text];
  const steps = (message.tool_calls ?? []).map(({ name, args }) => ({ [name]: args }));
  return ["ai", JSON.stringify({ steps: steps.length > 0 ? steps : [{ answer: message.text }] })];
}

/** A list of up to `most` steps, each of which is one of those on offer. */
async function askForSteps(offer: [string, z.ZodType][], most: number, chat: [string, string][]) {
  const kinds: z.ZodType<object>[] = offer.map(([name, input]) => z.object({ [name]: input }));
  if (most > 1) kinds.push(z.record(text, text)); // An answer, or an action to decline.
  const schema = z.object({ steps: z.array(z.union(kinds)).min(1).max(most) });
  const reply = await askModel([["system", SYSTEM], ...shown, ...chat], z.toJSONSchema(schema));
  return schema.parse(JSON.parse(reply)).steps.flatMap((one): Step[] => Object.entries(one));
}

async function callModel({ messages, plan }: typeof State.State) {
  const turn = messages.slice(messages.findLastIndex(({ type }) => type === "human"));
  const question = turn[0].text;
  const results = turn.filter(({ type }) => type === "tool");
  const chat = messages.map(asChat);
  const askNow = (offer: [string, z.ZodType], order: string) =>
    askForSteps([offer], 1, [...chat, ["user", `Question: ${question}\n${order}`]]);

  // It can save only under a name that the user gave.
  const names = question.match(/[^\s"']+\.(txt|md|csv|json)\b/g) ?? [];
  const save: [string, z.ZodType] = ["write_text", file.extend({ filename: z.enum(names) })];
  if (results.length === 0) {
    const offer = tools.map((t): typeof save => (t.name === save[0] ? save : [t.name, t.schema]));
    const allowed = offer.filter((step) => step !== save || names.length > 0);
    plan = await askForSteps(allowed, 5, chat);
  }
  const isBlocked = (name: string) => name === save[0] && results.some(hasFailed);
  const next = plan.find(([name, input]) => typeof input !== "string" && !isBlocked(name));
  if (next) {
    // The text to save was planned before the results were known.
    const isOpen = next[0] === save[0] && results.length > 0;
    const [[name, args]] = isOpen ? await askNow(save, "Now save the result.") : [next];
    const call = new AIMessage({
      tool_calls: [{ id: crypto.randomUUID(), name, args: Object(args) }],
    });
    return { messages: [call], plan: plan.filter((step) => step !== next) };
  }

  let lines = results.map(resultOf);
  if (results.length === 1 && !hasFailed(results[0])) {
    // The model's wording must quote a number, code or file name, and may invent none.
    const [[, answer]] = await askNow(["answer", text], "Answer in a sentence, using the result.");
    const facts = (from: string): string[] => from.match(/[\w-]+(\.\w+)+|\w*\d\w*|rounded/g) ?? [];
    const found = facts(lines[0].replace(/.* = /, ""));
    const said = facts(`${answer}`);
    const isTrue = said.every((fact) => [...found, ...facts(question)].includes(fact));
    const quotes = said.includes(found.includes("rounded") ? "rounded" : found[0]);
    if (isTrue && quotes) lines = [`${answer}`];
  }
  for (const [name, input] of plan)
    if (name === save[0]) lines.push("Nothing was saved. It needs a file name and a result.");
    else
      lines.push(name === "answer" ? `${input}` : `I have no tool to ${name.replace(/_/g, " ")}.`);
  return { messages: [new AIMessage(lines.join("\n"))] };
}

const agent = new StateGraph(State)
  .addNode("agent", callModel)
  .addNode("tools", new ToolNode(tools))
  .addEdge(START, "agent")
  .addConditionalEdges("agent", toolsCondition, ["tools", END])
  .addEdge("tools", "agent")
  .compile();

// ---- Asking it ----

let lastTurn: BaseMessage[] = []; // Enough for a follow-up, and never enough to fill the context.

async function ask(question: string) {
  if (question.length > 2000) throw new Error("Keep a question under 2,000 characters.");
  const { messages } = await agent.invoke({ messages: [...lastTurn, new HumanMessage(question)] });
  lastTurn = messages.slice(lastTurn.length);
  const answer = messages[messages.length - 1].text;
  for (const result of lastTurn.filter(({ type }) => type === "tool"))
    console.log(`[${result.name}] ${answer.includes(resultOf(result)) ? "" : result.text}`);
  console.log(answer);
}

function explain({ name, message, cause }: Error) {
  const start = CHAT_URL ? "Start it, or correct CHAT_URL." : "Run: ollama serve";
  if (/_(HEADERS|BODY)_TIMEOUT/.test(Object(cause).code))
    message = "The model was silent for five minutes. Close other programs, or use a smaller one.";
  else if (/^(fetch failed|Connection error)/.test(message))
    message = `${CHAT_URL ? "The server" : "Ollama"} does not answer at ${SERVER}. ${start}`;
  else if (/^terminated|runner|not receive done/.test(message))
    message = `The model stopped (${message}). Close other programs to free memory, and try again.`;
  else if (/^(Syntax|Zod)Error/.test(name)) message = "The reply broke the schema. Ask again.";
  else if (/model.*not found/.test(message))
    message += CHAT_URL ? ". Set CHAT_MODEL." : `. Run: ollama pull ${CHAT_MODEL}`;
  console.error(CHAT_API_KEY ? message.replaceAll(CHAT_API_KEY, "[key]") : message);
  process.exitCode = 1;
}

if (process.argv.length > 2) await ask(process.argv.slice(2).join(" ")).catch(explain);
else {
  console.error("Type a question. Ctrl-C ends the chat.");
  for await (const line of createInterface(process.stdin)) if (line) await ask(line).catch(explain);
}
