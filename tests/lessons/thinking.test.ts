// Lesson 01's recording is of a model that cannot think, so replaying it never takes the branch
// that most learners do. Here its cells meet a server that answers in a thinking model's shapes.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { joinText, notebooksDir, readNotebook } from "../../lib/kit/lesson/notebook.ts";
import { startKernel } from "../../scripts/kernel/client.ts";
import { cells } from "../scripts/kernel/helpers.ts";

async function thinkingOllama(asked: boolean[]) {
  const server = createServer(async (request, response) => {
    const send = (...lines) => response.end(lines.map((it) => `${JSON.stringify(it)}\n`).join(""));
    if (request.url === "/api/tags") return send({ models: [{ name: "thinker:1b" }] });
    if (request.url === "/api/show") return send({ capabilities: ["completion", "thinking"] });
    if (request.url !== "/api/chat") return send({ version: "0.24.0" });
    const { think = true } = await json(request);
    asked.push(think);
    const piece = (message) => ({ message: { role: "assistant", content: "", ...message } });
    send(
      ...(think ? [piece({ thinking: "Tom is " }), piece({ thinking: "no sister." })] : []),
      piece({ content: "Two." }),
      { ...piece({}), done: true, done_reason: "stop", eval_count: think ? 7 : 2 },
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

test("lesson 01 compares thinking off and on when the model can think", async (t) => {
  const asked = [];
  const server = await thinkingOllama(asked);
  t.after(() => server.close().closeAllConnections());
  const kernel = await startKernel({
    cwd: notebooksDir,
    env: {
      OLLAMA_HOST: `127.0.0.1:${server.address().port}`,
      CHAT_MODEL: "thinker:1b",
      WORKBOOK_REPLIES: "live",
    },
  });
  t.after(() => kernel.shutdown());

  const sources = readNotebook(join(notebooksDir, "01-chat.ipynb"))
    .cells.filter((cell) => cell.cell_type === "code")
    .map((cell) => joinText(cell.source));
  const run = (mark) => cells(() => kernel).run(sources.find((source) => source.includes(mark)));
  for (const mark of ["lesson(", "const connection", "function createModel"]) await run(mark);

  assert.match(await run("const canThink"), /thinker:1b can think/);
  assert.match(
    await run("const puzzle"),
    /think: false, 2 tokens.*Two\..*think: true, 7 tokens.*Tom is no sister\..*Two\./s,
  );
  assert.deepEqual(asked, [false, false, true]);
});
