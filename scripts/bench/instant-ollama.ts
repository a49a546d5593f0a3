// A stub that answers at once: first with a call of calc, then with the result in words.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Message } from "../../lib/chat.ts";
import { loopback } from "../../lib/kit/services/network.ts";

export const QUESTION = "What is 17 times 24?";
export const ANSWER = "17 times 24 is 408.";
export const STUB_MODEL = "stub";

interface Request {
  messages: Message[];
  format?: object;
}

/** In pieces the size of tokens, since a client pays for each piece that it reads. */
const inPieces = (text: string): object[] => text.match(/.{1,4}/g)!.map((content) => ({ content }));

function replyTo({ messages, format }: Request): object[] {
  const hasResult = messages.at(-1)?.content !== QUESTION;
  const args = { expression: "17 * 24" };
  if (format) {
    const action = hasResult ? { answer: ANSWER } : { steps: [{ calc: args }] };
    return inPieces(JSON.stringify(action));
  }
  if (hasResult) return inPieces(ANSWER);
  return [{ tool_calls: [{ function: { name: "calc", arguments: args } }] }];
}

export async function instantOllama(): Promise<{ url: string; calls(): number; close(): void }> {
  let calls = 0;
  const server = createServer(async (request, response) => {
    if (request.url !== "/api/chat") {
      return response.end(JSON.stringify({ models: [{ name: STUB_MODEL }] }));
    }
    calls++;
    const line = (piece: object, done: boolean): string =>
      `${JSON.stringify({ message: { role: "assistant", content: "", ...piece }, done })}\n`;
    for (const piece of replyTo((await json(request)) as Request))
      response.write(line(piece, false));
    response.end(line({}, true));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: loopback((server.address() as AddressInfo).port),
    calls: () => calls,
    close: () => server.close().closeAllConnections(),
  };
}
