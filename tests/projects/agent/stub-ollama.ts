// A server on loopback that answers /api/chat from a script, in Ollama's documented shapes.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export type Scripted =
  | string
  | { content?: string; calls?: [string, object][]; doneReason?: string }
  | { status: number; error: string };

export async function stubOllama(script: Scripted[] | ((request: any) => Scripted)) {
  const requests: any[] = [];
  const server = createServer(async (request, response) => {
    if (request.url === "/api/tags") return response.end('{"models":[{"name":"stub:latest"}]}');
    if (request.url !== "/api/chat") return response.end('{"version":"0.24.0"}');
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    const turn = requests.push(body) - 1;
    const next = typeof script === "function" ? script(body) : (script[turn] ?? script.at(-1)!);
    const reply = typeof next === "string" ? { content: next } : next;
    if ("error" in reply) {
      response.writeHead(reply.status, { "content-type": "application/json" });
      return response.end(JSON.stringify({ error: reply.error }));
    }
    const send = (message: object, rest: object = { done: false }) =>
      response.write(
        `${JSON.stringify({ message: { role: "assistant", content: "", ...message }, ...rest })}\n`,
      );
    for (const content of reply.content?.match(/.{1,4}/gs) ?? []) send({ content });
    const tool_calls = reply.calls?.map(([name, args]) => ({
      function: { name, arguments: args },
    }));
    if (tool_calls) send({ tool_calls });
    const counts = { prompt_eval_count: 20, eval_count: 5 };
    send({}, { done: true, done_reason: reply.doneReason ?? "stop", ...counts });
    response.end();
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

/** The messages of an agent's request that come after its system prompt and worked examples. */
export function afterExamples({ messages }): { role: string; content: string }[] {
  const isExample = ({ content }) => /How can I help\?"|"fax":"to Sam"/.test(content);
  return messages.slice(Math.max(messages.findLastIndex(isExample), 0) + 1);
}
