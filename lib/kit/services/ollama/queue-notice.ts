// A class's server tells a waiting request its place in the queue, in interim "102" replies.
import type { ClientRequest } from "node:http";
import { settings } from "../../system/settings.ts";

/** On a request it asks for those replies. On each of them it holds the number of requests ahead. */
export const QUEUE_HEADER = "x-workbook-queue";

/** Prints the request's place in the queue, if it lands in one. */
export function showingQueue(request: ClientRequest): ClientRequest {
  let shown: string | undefined;
  return request.setHeader(QUEUE_HEADER, "1").on("information", ({ headers }) => {
    const ahead = String(headers[QUEUE_HEADER]);
    if (!/^\d+$/.test(ahead) || ahead === shown || settings.unattended) return;
    shown = ahead;
    console.error(
      `Waiting for the class's model: ${ahead} ${ahead === "1" ? "request" : "requests"} ahead of yours.`,
    );
  });
}
