// A loopback server with Ollama's documented reply shapes. Its nth chat answers "reply n".
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export async function pretendOllama(models = ["pretend:1b"], override?) {
  const chats = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || "{}");
    const send = (status, ...lines) => {
      response.writeHead(status, { "content-type": "application/json" });
      response.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
    };
    if (request.url === "/api/version") return send(200, { version: "0.24.0" });
    if (request.url === "/api/tags") return send(200, { models: models.map((name) => ({ name })) });
    if (!models.includes(body.model))
      return send(404, { error: `model '${body.model}' not found` });
    if (request.url === "/api/show") {
      const ability = body.model.startsWith("smolvlm") ? "vision" : "tools";
      return send(200, { capabilities: ["completion", ability], modelfile: "FROM /home/ada/blob" });
    }
    chats.push(body);
    if (override) return override(send, response, body);
    const line = (content, done) => ({
      model: body.model,
      created_at: "2026-01-01T00:00:00Z",
      message: { role: "assistant", content },
      done,
      ...(done && { done_reason: "stop", prompt_eval_count: 9, eval_count: 2 }),
    });
    if (body.stream === false) return send(200, line(`reply ${chats.length}`, true));
    send(200, line("reply", false), line(` ${chats.length}`, false), line("", true));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, chats, close };
}
