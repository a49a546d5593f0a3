// A server on loopback that speaks OpenAI's chat completions, in the shapes that llama.cpp sends.
import { text } from "node:stream/consumers";
import { serve } from "../../../scripts/setup/sandbox.ts";

/** A reply is its text, `{ content, calls, finish }`, `{ status, body }`, or `{ raw }` events. */
export async function stubOpenAI(t, replyTo: (request: any) => any, models = ["stub.gguf"]) {
  const requests: any[] = [];
  const headers: any[] = [];
  const origin = await serve(t, async (request, response) => {
    const sendJson = (status, body) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    headers.push(request.headers);
    if (request.url === "/v1/models") return sendJson(200, { data: models.map((id) => ({ id })) });
    if (request.url !== "/v1/chat/completions") return response.writeHead(404).end("Not Found");
    const body = JSON.parse(await text(request));
    requests.push(body);
    const scripted = replyTo(body);
    const {
      content = "",
      calls = [],
      finish = "stop",
      ...odd
    } = typeof scripted === "string" ? { content: scripted } : scripted;
    if (odd.status) return sendJson(odd.status, odd.body);
    const envelope = { id: `chatcmpl-${requests.length}`, model: body.model };
    if (!body.stream) {
      const choice = { index: 0, finish_reason: finish, message: { role: "assistant", content } };
      return sendJson(200, { ...envelope, choices: [choice] });
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    const event = (data) => response.write(`data: ${JSON.stringify({ ...envelope, ...data })}\n\n`);
    const send = (delta, finish_reason = null) =>
      event({ choices: [{ index: 0, finish_reason, delta }] });
    send({ role: "assistant", content: null });
    for (const piece of content.match(/.{1,4}/gs) ?? []) send({ content: piece });
    if (odd.raw !== undefined) return response.end(odd.raw);
    for (const [index, [name, args]] of calls.entries()) {
      const id = `call${requests.length}${index}`;
      send({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] });
      send({ tool_calls: [{ index, function: { arguments: JSON.stringify(args) } }] });
    }
    send({}, calls.length ? "tool_calls" : finish);
    event({ choices: [], usage: { prompt_tokens: 20, completion_tokens: 5, total_tokens: 25 } });
    response.end("data: [DONE]\n\n");
  });
  return { url: `${origin}/v1`, requests, headers };
}
