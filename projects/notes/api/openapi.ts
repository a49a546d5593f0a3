// The OpenAPI document is made from the schemas that the service checks its input with.
import swagger from "@fastify/swagger";
import type { FastifyInstance, FastifySchema } from "fastify";
import { z } from "zod";
import { APP } from "../core/app.ts";
import { STATUS, type ErrorCode } from "../core/errors.ts";

export function jsonSchema(schema: z.ZodType, io: "input" | "output" = "output"): object {
  // A date's `format` says what its very long `pattern` would.
  const override = ({ jsonSchema: it }: { jsonSchema: { format?: string; pattern?: string } }) => {
    if (it.format) delete it.pattern;
  };
  return { ...z.toJSONSchema(schema, { io, override }), $schema: undefined };
}

const MEANING: Record<number, string> = {
  400: "Bad input. The message names the field",
  403: "The Host or Origin is not this server's",
  404: "There is no such note or message",
  409: "The note has changed since the version that was sent",
  413: "The request is too large, or the store is full",
  500: "The store is damaged or cannot be used. It has been left as it is",
  502: "The summariser failed or ran out of time",
  503: "Another program holds the store's lock",
};

export const Failure = z.object({
  status: z.literal("error"),
  error: z.string(),
  code: z.enum(Object.keys(STATUS) as [ErrorCode]),
});

interface Operation {
  operationId: string;
  summary: string;
  description?: string;
  params?: z.ZodType;
  querystring?: z.ZodType;
  headers?: z.ZodType;
  body?: z.ZodType;
  /** What the docs page offers as a body. */
  example?: object;
  status?: number;
  /** The `data` of a success, or else each event of a stream. */
  data?: z.ZodType;
  events?: z.ZodType;
  fails?: ErrorCode[];
}

export function describe(operation: Operation): { schema: FastifySchema } {
  const { operationId, summary, description, example, status = 200, data, events } = operation;
  const schema: Record<string, unknown> = { operationId, summary, description };
  for (const part of ["params", "querystring", "headers", "body"] as const) {
    const examples = part === "body" && example && { examples: [example] };
    if (operation[part]) schema[part] = { ...jsonSchema(operation[part], "input"), ...examples };
  }
  const worked = events
    ? { content: { "text/event-stream": { schema: jsonSchema(events) } } }
    : jsonSchema(z.object({ status: z.literal("ok"), data: data ?? z.null() }));
  const codes: ErrorCode[] = ["bad_input", "forbidden", "too_large", "store_damaged"];
  const failures = [...codes, ...(operation.fails ?? [])].map((code) => [
    STATUS[code],
    { description: MEANING[STATUS[code]], $ref: "Failure#" },
  ]);
  const response = {
    [status]: { description: "It worked", ...worked },
    ...Object.fromEntries(failures),
  };
  return { schema: { ...schema, response } };
}

export async function addOpenApi(app: FastifyInstance): Promise<void> {
  // Fastify would check the input too, in other words than the commands use, and would quietly
  // trim a reply to its schema. Here the service checks, and the schemas only describe.
  app.setValidatorCompiler(() => () => true);
  app.setSerializerCompiler(() => (data) => JSON.stringify(data));
  app.addSchema({ $id: "Failure", ...jsonSchema(Failure) });
  const description = "Every reply has a status: ok with data, or error with a message and a code.";
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: `${APP.name} API`, version: "1.0.0", description },
    },
    refResolver: { buildLocalReference: ({ $id }) => String($id) },
  });
  app.get("/openapi.json", { schema: { hide: true } }, () => app.swagger());
}
