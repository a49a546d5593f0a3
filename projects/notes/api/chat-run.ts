// One message on its way through a chat. It goes on when its client leaves, and keeps its events,
// so a page that was reloaded can read them.
import { PassThrough } from "node:stream";
import { z } from "zod";
import type { Chat } from "../chat/chat.ts";
import { Progress, Reply } from "../chat/turn.ts";
import { failure } from "../core/errors.ts";
import { Failure } from "./openapi.ts";

export const ChatEvent = z.union([
  ...Progress.options,
  Reply.extend({ type: z.literal("reply"), conversation: z.string() }),
  Failure.extend({ type: z.literal("error") }),
]);
export type ChatEvent = z.infer<typeof ChatEvent>;

export interface ChatRun {
  key?: string;
  /** Every event so far, and then each new one, as server-sent events. */
  follow(): PassThrough;
  stop(): void;
}

const WAITING = ": waiting\n\n";

export function startRun(chat: Chat, conversation: string, message: string, key?: string): ChatRun {
  const lines: string[] = [];
  const streams = new Set<PassThrough>();
  const stopper = new AbortController();
  const send = (line: string): void => streams.forEach((stream) => stream.write(line));
  // A comment now and then keeps a client from giving up on a slow model.
  const heartbeat = setInterval(send, 15_000, WAITING);

  function emit(event: ChatEvent): void {
    const line = `data: ${JSON.stringify(event)}\n\n`;
    lines.push(line);
    send(line);
  }

  const stopped = (): string =>
    lines.length > 0 ? "Stopped. Only the steps above were done." : "Stopped. Nothing was changed.";

  const finished = chat
    .send(message, { key, onProgress: emit, signal: stopper.signal })
    .then((answer) => emit({ type: "reply", conversation, ...answer }))
    .catch((error: unknown) => {
      emit({ type: "error", ...failure(stopper.signal.aborted ? stopped() : error) });
    })
    .finally(() => clearInterval(heartbeat));

  return {
    key,
    follow() {
      const stream = new PassThrough().on("close", () => streams.delete(stream));
      streams.add(stream);
      stream.write([WAITING, ...lines].join(""));
      void finished.then(() => stream.end());
      return stream;
    },
    stop: () => stopper.abort(),
  };
}
