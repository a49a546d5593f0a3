import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { PROBE_MODEL } from "../../../scripts/setup/ollama/import-probe.ts";
import { serve } from "./sandbox.ts";

/** Ollama's documented calls for models. `pull` gives the lines of each pull; "hang" sends no more. */
export async function fakeOllama(t, pull: (attempt: number) => any[] = () => []) {
  const state = {
    url: "",
    models: [] as string[],
    pulls: [] as string[],
    blobs: new Map(),
    created: [] as any[],
    convertsSafetensors: true,
    /** Each model's template, and the prompt that a real Ollama rendered from each template. */
    templates: new Map<string, string>(),
    prompts: new Map<string, string>(),
    renders: 0,
  };
  state.url = await serve(t, async (request, response) => {
    const bytes = await buffer(request);
    if (request.url === "/api/version") return response.end('{"version":"0.24.0"}');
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
    const template = state.templates.get(body.model);
    if (request.url === "/api/show") return response.end(JSON.stringify({ template }));
    if (request.url === "/api/chat") {
      state.renders++;
      const _debug_info = { rendered_template: state.prompts.get(template) };
      return response.end(JSON.stringify(body._debug_render_only ? { _debug_info } : {}));
    }
    if (request.url === "/api/delete") {
      state.models = state.models.filter((name) => name !== body.model);
      return response.end();
    }
    if (request.url === "/api/create") {
      if (body.files?.["model.safetensors"] && !state.convertsSafetensors)
        return response.writeHead(400).end('{"error":"unknown type"}');
      if (body.model !== PROBE_MODEL) state.created.push(body);
      state.templates.set(body.model, body.template);
    }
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
