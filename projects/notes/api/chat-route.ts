// The chat over HTTP, as server-sent events: each tool call as it happens, and then the reply.
import { randomUUID } from "node:crypto";
import { PassThrough } from "node:stream";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { Question, type Chat } from "../chat/chat.ts";
import { Progress, Reply } from "../chat/turn.ts";
import { failure, parse } from "../core/errors.ts";
import { describe, Failure } from "./openapi.ts";

const Body = z.strictObject({
  ...Question.shape,
  conversation: z.string().min(1).max(100).optional().describe("Send one name to carry on a chat"),
});

const ChatEvent = z.union([
  ...Progress.options,
  Reply.extend({ type: z.literal("reply"), conversation: z.string() }),
  Failure.extend({ type: z.literal("error") }),
]);
export type ChatEvent = z.infer<typeof ChatEvent>;

const MAX_CONVERSATIONS = 100;

export function addChatRoute(app: FastifyInstance, newChat: () => Chat): void {
  const chats = new Map<string, Chat>();

  /** A Map keeps its order, so the first key is the conversation that has been idle longest. */
  function chatFor(conversation: string): Chat {
    const chat = chats.get(conversation) ?? newChat();
    chats.delete(conversation);
    chats.set(conversation, chat);
    if (chats.size > MAX_CONVERSATIONS) chats.delete(chats.keys().next().value!);
    return chat;
  }

  const operation = describe({
    operationId: "chat",
    summary: "Send a message to the agent",
    description: "Each event is a line of `data: JSON`. The last has the type `reply` or `error`.",
    body: Body,
    example: { message: "list my notes", conversation: "docs" },
    events: ChatEvent,
  });

  app.post("/api/chat", operation, ({ body }, reply) => {
    const { message, key, conversation = randomUUID() } = parse(Body, body);
    const stream = new PassThrough();
    const emit = (event: ChatEvent): void =>
      void stream.write(`data: ${JSON.stringify(event)}\n\n`);
    // A comment now and then keeps a client from giving up on a slow model.
    const beat = (): void => void stream.write(": waiting\n\n");
    const timer = setInterval(beat, 15_000);
    const left = new AbortController();
    reply.raw.on("close", () => left.abort());
    beat();
    chatFor(conversation)
      .send(message, { key, onProgress: emit, signal: left.signal })
      .then((answer) => emit({ type: "reply", conversation, ...answer }))
      .catch((error: unknown) => emit({ type: "error", ...failure(error) }))
      .finally(() => (clearInterval(timer), stream.end()));
    return reply.type("text/event-stream; charset=utf-8").send(stream);
  });
}
