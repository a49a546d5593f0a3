import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { serve } from "./sandbox.ts";

/** Ollama's documented calls for models. `pull` gives the lines of each pull; "hang" sends no more. */
export async function fakeOllama(t, pull: (attempt: number) => any[] = () => []) {
  const state = {
    url: "",
    models: [] as string[],
    pulls: [] as string[],
    blobs: new Map(),
    created: [] as any[],
  };
  state.url = await serve(t, async (request, response) => {
    const bytes = await buffer(request);
    const digest = /^\/api\/blobs\/(.*)/.exec(request.url)?.[1];
    if (request.url === "/api/tags")
      return response.end(JSON.stringify({ models: state.models.map((name) => ({ name })) }));
    if (digest && request.method === "HEAD")
      return response.writeHead(state.blobs.has(digest) ? 200 : 404).end();
    if (digest) {
      const fits = digest === `sha256:${createHash("sha256").update(bytes).digest("hex")}`;
      if (fits) state.blobs.set(digest, bytes.toString());
      return response.writeHead(fits ? 201 : 400).end();
    }
    const body = JSON.parse(bytes.toString());
    if (request.url === "/api/create") state.created.push(body);
    for (const line of request.url === "/api/pull"
      ? pull(state.pulls.push(body.model))
      : [{ status: "success" }]) {
      if (line === "hang") return;
      if (line.status === "success") state.models.push(body.model);
      response.write(`${JSON.stringify(line)}\n`);
    }
    response.end();
  });
  return state;
}
