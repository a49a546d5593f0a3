// Whose replies about pictures a lesson gets. Ollama is a stub.
import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { ChatOllama } from "@langchain/ollama";
import { connectVisionModel, useLessonReplies } from "../../../../lib/kit/chat/connection.ts";
import { recordedIn } from "../../../../lib/kit/chat/replay/index.ts";
import { SMALL_VISION_MODEL } from "../../../../lib/kit/services/ollama/vision.ts";
import { pretendOllama } from "../services/pretend-ollama.ts";

const dir = mkdtempSync(join(tmpdir(), "vision-replies-"));
after(() => rmSync(dir, { recursive: true }));

async function look(base64 = "AAAA") {
  const connection = await connectVisionModel();
  const content = [
    { type: "image_url", image_url: `data:image/jpeg;base64,${base64}` },
    { type: "text", text: "What is it?" },
  ];
  const reply = await new ChatOllama(connection).invoke([{ role: "user", content }]);
  return [connection.model, reply.text];
}

test("a lesson asks VISION_MODEL, and without one replays its recording and says so", async (t) => {
  const printed = t.mock.method(console, "error", () => {});
  const models = ["chat:1b", SMALL_VISION_MODEL];
  const ollama = await pretendOllama(models);
  t.after(ollama.close);
  const file = join(dir, "recording.json");
  Object.assign(process.env, {
    WORKSPACE_DIR: dir,
    WORKBOOK_RECORDING: file,
    WORKBOOK_UNATTENDED: "",
    OLLAMA_HOST: ollama.url,
    CHAT_MODEL: "chat:1b",
    VISION_MODEL: "",
  });
  const open = (replies: string) => {
    process.env.WORKBOOK_REPLIES = replies;
    return useLessonReplies("23");
  };
  process.env.WORKBOOK_REPLIES = "live";
  await assert.rejects(look(), /VISION_MODEL is not set.*npm run setup/s, "outside a lesson");

  const recorded = [SMALL_VISION_MODEL, "reply 1"];
  await open("record");
  assert.deepEqual(await look(), recorded);
  copyFileSync(recordedIn(dir), file);

  models[1] = "smolvlm:other";
  await open("replay");
  assert.deepEqual(await look(), recorded);
  await open("live");
  assert.deepEqual(await look(), recorded);
  assert.match(printed.mock.calls.at(-1).arguments[0], /smolvlm:256m's recorded replies/);
  assert.equal(process.env.OLLAMA_BASE_URL, ollama.url, "the chat model stays live");
  await assert.rejects(look("BBBB"), /no recorded reply.*this picture.*VISION_MODEL=/s);
  assert.equal(ollama.chats.length, 1);

  process.env.VISION_MODEL = "smolvlm:other";
  assert.deepEqual(await look(), ["smolvlm:other", "reply 2"]);
  process.env.VISION_MODEL = "chat:1b";
  await assert.rejects(look(), /does not say that it can see/);
});
