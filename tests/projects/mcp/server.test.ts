// The server as a client starts it, and the adapter against the MCP project's reference server.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { buildAgent } from "../../../lib/graph.ts";
import { fileServer } from "../../../lib/kit/services/mcp-file-server.ts";
import { callsTool, scriptedModel } from "../../../lib/kit/chat/scripted-model.ts";
import { root } from "../../../lib/kit/system/settings.ts";
import { textOf, toolsOf } from "../../../lib/mcp.ts";
import { loadTools, toolNames } from "../../../projects/mcp/tools.ts";

const folder = mkdtempSync(join(tmpdir(), "mcp-"));
after(() => rmSync(folder, { recursive: true, force: true }));

async function connect(t, server) {
  const client = new Client({ name: "test", version: "1.0.0" });
  t.after(() => client.close());
  await client.connect(new StdioClientTransport({ ...server, stderr: "ignore" }), {
    timeout: 300_000,
  });
  return client;
}

test("the entry that --config prints serves the four tools, from any folder", async (t) => {
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [join(root, "scripts/run.mjs"), "projects/mcp/cli.ts", "--config"],
    { env: { ...process.env, WORKSPACE_DIR: folder } },
  );
  const client = await connect(t, { ...JSON.parse(stdout).mcpServers.workbook, cwd: folder });
  const call = async (name, args) => textOf(await client.callTool({ name, arguments: args }));

  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.map(({ name, inputSchema }) => [name, inputSchema.required]),
    [
      ["calc", ["expression"]],
      ["search_courses", ["query"]],
      ["search_images", ["query"]],
      ["write_text", ["filename", "text"]],
    ],
  );
  await assert.rejects(call("calc", { expression: 7 }), /expression/);
  await assert.rejects(call("search_documents", { query: "fees" }), /not found/);
  await assert.rejects(call("write_text", { filename: "../a.txt", text: "" }), /leads outside/);
  assert.equal(await call("calc", { expression: "6 * 7" }), "6 * 7 = 42");
  assert.equal(await call("write_text", { filename: "a.txt", text: "£5\n" }), "Saved a.txt.");
  assert.match(await call("write_text", { filename: "a.txt", text: "other" }), /a-2\.txt/);
  assert.equal(readFileSync(join(folder, "files", "a.txt"), "utf8"), "£5\n");
});

test("a graph gets the reference server's named tools, their failures, and no others", async (t) => {
  writeFileSync(join(folder, "club.txt"), "Room B12");
  const client = await connect(t, fileServer(folder));
  const model = scriptedModel([
    callsTool("write_file", { path: "club.txt", content: "Cancelled." }),
    callsTool("read_text_file", { path: "missing.txt" }),
    callsTool("read_text_file", { path: "club.txt" }),
    "Done.",
  ]);
  const agent = buildAgent(model, await toolsOf(client, ["read_text_file"]));
  const { messages } = await agent.invoke({ messages: "Which room?" });
  const results = messages.filter(({ type }) => type === "tool").map(({ text }) => text);

  assert.match(results[0], /^Error: .*write_file.* not found/);
  assert.match(results[1], /^Error: ENOENT/);
  assert.equal(results[2], "Room B12");
  await assert.rejects(toolsOf(client, ["read_minds"]), /no tool called read_minds/);
});

test("a part that is not text is named, and not passed on", () => {
  const picture = { type: "image", data: "AAAA", mimeType: "image/png" } as const;
  const content = [{ type: "text", text: "A map" } as const, picture];
  assert.equal(textOf({ content }), "A map\n[image left out]");
});

test("--tools is read as people type it, and a wrong name is refused", async () => {
  const tools = await loadTools(toolNames(" Calc, search_documents,calc,"));
  assert.deepEqual(
    tools.map(({ name }) => name),
    ["calc", "search_documents"],
  );
  assert.throws(() => toolNames("calc,constructor"), /no tool called constructor[^]*write_text/);
  assert.throws(() => toolNames(" , "), /names no tool/);
});
