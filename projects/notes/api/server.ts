import Fastify, { type FastifyError, type FastifyInstance, type FastifyReply } from "fastify";
import type { Chat } from "../chat/chat.ts";
import { AppError, failure, STATUS } from "../core/errors.ts";
import type { Service } from "../service/service.ts";
import { addChatRoute } from "./chat-route.ts";
import { refuseStrangers, SAFE_HEADERS } from "./guard.ts";
import { addOpenApi } from "./openapi.ts";
import { addPages } from "./pages.ts";
import { addRoutes } from "./routes.ts";

export interface Parts {
  service: Service;
  newChat: () => Chat;
}

const MAX_BODY_BYTES = 256_000;

/** Fastify's own failures, such as JSON that does not parse, join our vocabulary. */
function translate(error: FastifyError | AppError): Error {
  if (error instanceof AppError) return error;
  const { statusCode = 500, message } = error;
  if (statusCode === 413)
    return new AppError("too_large", "The request is over 256 kB. Send less.");
  if (statusCode === 415) return new AppError("bad_input", "Send Content-Type: application/json.");
  if (statusCode < 500) return new AppError("bad_input", `${message}.`);
  console.error(error);
  return new Error("The server failed. Its terminal says why.");
}

function sendFailure(error: FastifyError | AppError, _request: unknown, reply: FastifyReply): void {
  const body = failure(translate(error));
  reply.code(STATUS[body.code]).send(body);
}

export async function createServer({ service, newChat }: Parts): Promise<FastifyInstance> {
  const app = Fastify({
    bodyLimit: MAX_BODY_BYTES,
    forceCloseConnections: true,
    frameworkErrors: sendFailure,
  });
  // A form on another site can send plain text without asking first. It cannot send JSON.
  app.removeContentTypeParser("text/plain");
  app.addHook("onRequest", async ({ headers }, reply) => {
    reply.headers(SAFE_HEADERS);
    refuseStrangers(headers);
    // Many clients name JSON on every request, even one with no body.
    const hasBody = Number(headers["content-length"]) || headers["transfer-encoding"];
    if (!hasBody) delete headers["content-type"];
  });
  app.setErrorHandler(sendFailure);
  app.setNotFoundHandler(({ method, url }) => {
    throw new AppError("not_found", `There is no ${method} ${url}. /docs lists what there is.`);
  });
  await addOpenApi(app);
  addRoutes(app, service);
  addChatRoute(app, newChat);
  await addPages(app);
  return app;
}

/** Port 0 takes any that is free. */
export async function serve(parts: Parts, port: number | string) {
  if (!/^\d+$/.test(String(port)) || Number(port) > 65535) {
    throw new AppError("bad_input", `"${port}" is not a port. Give a number up to 65535.`);
  }
  const app = await createServer(parts);
  try {
    const url = await app.listen({ host: "127.0.0.1", port: Number(port) });
    return { url, close: (): Promise<void> => app.close() };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "EADDRINUSE" && code !== "EACCES") throw error;
    const why = code === "EACCES" ? "is not allowed" : "is in use";
    throw new AppError("bad_input", `Port ${port} ${why}. Choose another with --port.`);
  }
}
