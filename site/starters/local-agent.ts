// A whole local agent in one file: four tools, and a graph in which a small model chooses among them.
//   npx tsx local-agent.ts "Work out 15% of 2,340 and save it to tip.txt"    (no question: a chat)
// It searches courses.csv and images/ in the current folder, and writes only into files/.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { AIMessage, HumanMessage, SystemMessage, type BaseMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { END, MessagesValue, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { ChatOllama } from "@langchain/ollama";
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
async function askModel(messages: BaseMessage[], schema: Record<string, unknown>) {
  const both = { model: CHAT_MODEL, temperature: 0, maxRetries: 0 };
  if (!CHAT_URL) {
    const options = { baseUrl: SERVER, think: false, numCtx: 4096, numPredict: 400 };
    const reply = await new ChatOllama({ ...both, ...options }).invoke(messages, {
      format: schema,
    });
    if (reply.response_metadata.done_reason === "length")
      throw new Error("The reply ran too long.");
    return reply.text;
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
  const reader = await library.CLIPTextModelWithProjection.from_pretrained(CLIP_MODEL);
  const viewer = await library.CLIPVisionModelWithProjection.from_pretrained(CLIP_MODEL);
  const embed = async (text: string): Promise<number[]> =>
    (await reader(tokenizer(text, { truncation: true }))).text_embeds.normalize().tolist()[0];
  const entries = [];
  for (const name of names) {
    const picture = await library.RawImage.read(`images/${name}`).catch(() => undefined);
    if (!picture) console.error(`Skipped images/${name}, which cannot be read.`);
    const output = picture && (await viewer(await processor(picture)));
    if (output) entries.push({ text: name, vector: output.image_embeds.normalize().tolist()[0] });
  }
  return { embed, entries };
});

// ---- The four tools ----

async function calculate({ expression }: { expression: string }) {
  const { parse, format } = await import("mathjs/number");
  const plain = expression.replace(/(?<=\d),(?=\d{3}\b)/g, "").replace(/% of/g, "% *");
  const tree = parse(plain.replaceAll("×", "*").replaceAll("**", "^"));
  // A model wrote this text, so anything but arithmetic is refused before it runs.
  const allowed = /^(Constant|Operator|Parenthesis)Node$|^(sqrt|abs|round|pi)(\(|$)/;
  const [stranger] = tree.filter((node) => !allowed.test(node.type) && !allowed.test(`${node}`));
  if (stranger) throw new Error(`${stranger} is not arithmetic.`);
  const value = tree.evaluate();
  if (!Number.isFinite(value)) throw new Error(`${expression} has no finite value.`);
  return `${expression} = ${format(value, { precision: 15, lowerExp: -9, upperExp: 15 })}`;
}

async function searchCourses({ query }: { query: string }) {
  const { embed, entries } = await catalogue();
  const named = entries.filter(({ code }) => query.toUpperCase().split(/\W+/).includes(code));
  const similar = nearest(await embed(query), entries).filter(({ score }) => score > 0.3);
  const lines = (named.length > 0 ? named : similar).map(({ text }) => text);
  return lines.join("\n") || `No courses match "${query}".`;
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
  tool(calculate, { name: "calc", description: "Work out arithmetic exactly.", schema: sum }),
  tool(searchCourses, { name: "search_courses", description: "Find courses.", schema: query }),
  tool(searchImages, { name: "search_images", description: "Find my photos.", schema: query }),
  tool(writeText, { name: "write_text", description: "Save text to a file.", schema: file }),
];

// ---- The agent: the model fills in one action, and a schema limits what that can be ----

const PROMPT = `You are a helpful assistant. Reply in JSON. Choose what to use:
small_talk: Greetings, thanks and chat.
general_knowledge: Facts, definitions, advice and anything else that you know yourself.
${tools.map(({ name, description }) => `${name}: ${description}`).join("\n")}
"then" is "answer", unless the user also asked you to save the result.

User: Good morning!
{"use":"small_talk","answer":"Good morning! How can I help?"}
User: What is sixty-two times 19, less eight?
{"use":"calc","with":{"expression":"62 * 19 - 8"},"then":"answer"}
User: Are there any courses about weaving?
{"use":"search_courses","with":{"query":"weaving"},"then":"answer"}
User: Who composed The Magic Flute?
{"use":"general_knowledge","answer":"Mozart composed it."}
User: Do I have a photo of a red tractor?
{"use":"search_images","with":{"query":"a red tractor"},"then":"answer"}
User: Work out 35% of 640 and save it to share.txt
{"use":"calc","with":{"expression":"35% of 640"},"then":"write_text"}
User: Put 'water the fern' in chores.txt
{"use":"write_text","with":{"filename":"chores.txt","text":"water the fern"},"then":"answer"}`;

const State = new StateSchema({ messages: MessagesValue });

/** What the model may write next. It can save only under a name that the user gave. */
function nextActions(question: string, promised?: string) {
  const names = question.match(/[^\s"']+\.(txt|md|csv|json)\b/g) ?? [];
  const maySave = names.length > 0 && !/\b(don.?t|do not|never) (save|write)/i.test(question);
  const then = z.enum(maySave && !promised ? ["answer", "write_text"] : ["answer"]);
  const action = (use: string, args: z.ZodType) =>
    z.object({ use: z.enum([use]), with: args, then });
  const save = action("write_text", z.object({ filename: z.enum(names), text }));
  // Asked afresh after a result, a small model stops early. So it is held to its own word.
  if (promised) return promised === "write_text" ? save : z.object({ answer: text });
  const others = tools.filter(({ name }) => name !== "write_text");
  const talk = z.object({ use: z.enum(["small_talk", "general_knowledge"]), answer: text });
  return z.union([
    ...others.map((t) => action(t.name, t.schema)),
    ...(maySave ? [save] : []),
    talk,
  ]);
}

async function callModel({ messages }: typeof State.State) {
  const reply = (answer: string) => ({ messages: [new AIMessage(answer)] });
  const turn = messages.slice(messages.findLastIndex(({ type }) => type === "human"));
  const question = turn[0].text;
  const last = turn[turn.length - 1];
  const results = turn.filter(({ type }) => type === "tool").map((message) => message.text);
  // Asked to word bad news, a small model makes up something better.
  if (last.type === "tool" && /^(Error|No)\b/.test(last.text))
    return reply(last.text.split("\n")[0]);

  const promised = last.type === "tool" ? JSON.parse(turn[turn.length - 2].text).then : undefined;
  const order =
    promised === "write_text"
      ? "Now save this result."
      : "Answer in one short sentence, using the result.";
  const asChat = (message: BaseMessage) => {
    if (message.type === "tool") return new HumanMessage(`Result:\n${message.text}`);
    return message.type === "ai" ? new AIMessage(message.text) : message;
  };
  const reminder = promised ? [new HumanMessage(`Question: ${question}\n${order}`)] : [];
  const prompt = [new SystemMessage(PROMPT), ...messages.map(asChat), ...reminder];
  const written = await askModel(prompt, z.toJSONSchema(nextActions(question, promised)));
  const { use, with: args, answer = "" } = JSON.parse(written);
  const tool_calls = [{ id: crypto.randomUUID(), name: use, args }];
  if (args) return { messages: [new AIMessage({ content: written, tool_calls })] };

  // After a tool, the answer must quote a number, code or file name, and may invent none.
  const facts = (from: string): string[] => from.match(/[\w-]+(\.\w+)+|\w*\d\w*/g) ?? [];
  const said = facts(answer);
  const found = facts(results.join(" ").replace(/.* = /, ""));
  const isTrue = said.every((fact) => [...found, ...facts(question)].includes(fact));
  const quotes = said.some((fact) => found.includes(fact));
  return reply(!promised || (isTrue && quotes) ? answer : results.join("\n"));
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
  for (const { type, name, text } of lastTurn)
    if (type === "tool") console.log(`[${name}] ${answer.includes(text) ? "" : text}`);
  console.log(answer);
}

function explain({ message, cause }: Error) {
  const start = CHAT_URL ? "Start it, or correct CHAT_URL." : "Run: ollama serve";
  if (/_(HEADERS|BODY)_TIMEOUT/.test(Object(cause).code))
    message = "The model was silent for five minutes. Close other programs, or use a smaller one.";
  else if (/^(fetch failed|Connection error)/.test(message))
    message = `${CHAT_URL ? "The server" : "Ollama"} does not answer at ${SERVER}. ${start}`;
  else if (/^terminated|runner|not receive done/.test(message))
    message = `The model stopped (${message}). Close other programs to free memory, and try again.`;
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
