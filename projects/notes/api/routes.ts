// The REST API. A route hands the request to the service, and holds no rule of its own.
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { success } from "../core/errors.ts";
import { Changes, Draft, Note } from "../core/note.ts";
import { Summary } from "../core/summary.ts";
import { Key, Page, Query, Stats, SummaryQuery, type Service } from "../service/service.ts";
import { describe } from "./openapi.ts";

type ById = { Params: { id: string } };
const params = z.object({ id: z.string() });

export function addRoutes(app: FastifyInstance, service: Service): void {
  app.get(
    "/api/notes",
    describe({
      operationId: "searchNotes",
      summary: "List or search notes",
      querystring: Query,
      data: Page,
    }),
    async ({ query }) => success(await service.search(query)),
  );

  app.post<{ Headers: { "idempotency-key"?: string } }>(
    "/api/notes",
    describe({
      operationId: "addNote",
      summary: "Add a note",
      headers: z.object({ "idempotency-key": Key.describe("A repeat with this key adds nothing") }),
      body: Draft,
      example: { title: "Renew the lease", body: "Before 1 March", tags: ["home"] },
      status: 201,
      data: Note,
      fails: ["busy"],
    }),
    async ({ body, headers }, reply) => {
      const note = await service.add(body, headers["idempotency-key"]);
      return reply.code(201).header("location", `/api/notes/${note.id}`).send(success(note));
    },
  );

  app.get<ById>(
    "/api/notes/:id",
    describe({
      operationId: "getNote",
      summary: "Read a note",
      params,
      data: Note,
      fails: ["not_found"],
    }),
    async ({ params: { id } }) => success(await service.get(id)),
  );

  app.patch<ById>(
    "/api/notes/:id",
    describe({
      operationId: "editNote",
      summary: "Change a note's title, body or tags",
      params,
      body: Changes,
      example: { body: "Before 15 March" },
      data: Note,
      fails: ["not_found", "conflict", "busy"],
    }),
    async ({ params: { id }, body }) => success(await service.edit(id, body)),
  );

  app.delete<ById>(
    "/api/notes/:id",
    describe({
      operationId: "deleteNote",
      summary: "Delete a note",
      params,
      data: Note,
      fails: ["not_found", "busy"],
    }),
    async ({ params: { id } }) => success(await service.delete(id)),
  );

  app.post<ById>(
    "/api/notes/:id/restore",
    describe({
      operationId: "restoreNote",
      summary: "Bring back a deleted note",
      params,
      data: Note,
      fails: ["not_found", "busy"],
    }),
    async ({ params: { id } }) => success(await service.restore(id)),
  );

  app.get(
    "/api/summary",
    describe({
      operationId: "summarize",
      summary: "Summarise the notes, in a separate process",
      querystring: SummaryQuery,
      data: Summary,
      fails: ["subagent_failed"],
    }),
    async ({ query }) => success(await service.summarize(query)),
  );

  app.get(
    "/api/stats",
    describe({ operationId: "stats", summary: "Count the notes and tags", data: Stats }),
    async () => success(await service.stats()),
  );
}
