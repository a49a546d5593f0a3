import { Console } from "node:console";
import { join } from "node:path";
import { command } from "../../lib/kit/system/command.ts";
import { messageOf, WorkbookError } from "../../lib/kit/system/errors.ts";
import { root, settings } from "../../lib/kit/system/settings.ts";
import { loadTools, toolNames } from "./tools.ts";

const help = `
Serve the course's tools to an MCP client, over standard input and output.

  npm run -s mcp -- --config   print the entry for a client's settings
  npm run -s mcp               serve, until the input ends

  --tools A,B   the tools to offer (calc,search_courses,search_images,write_text).
                search_documents is offered only if you name it.

See site/docs/mcp.md.`;

const options = { tools: { type: "string" }, config: { type: "boolean" } } as const;

/** Whole paths, because a client starts its servers in any folder and with hardly any settings. */
const clientEntry = (names: string[]): object => ({
  command: process.execPath,
  args: [join(root, "scripts/run.mjs"), "projects/mcp/cli.ts", "--tools", names.join()],
  env: { WORKSPACE_DIR: settings.workspaceDir },
});

await command(help, options, async ({ values, positionals }) => {
  if (positionals.length > 0) {
    throw new WorkbookError(
      `"${positionals[0]}" was not expected.`,
      "Name the tools with commas between them: --tools calc,write_text",
    );
  }
  const names = toolNames(values.tools);
  if (values.config) {
    return console.log(JSON.stringify({ mcpServers: { workbook: clientEntry(names) } }, null, 2));
  }

  // Standard output is the protocol's, so whatever a tool or a library logs must go elsewhere.
  globalThis.console = new Console(process.stderr);
  const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
  const { serverOf } = await import("../../lib/mcp.ts");
  const tools = await loadTools(names);
  serveStdio(() => serverOf(tools), { onerror: (error) => console.error(messageOf(error)) });
  if (process.stdin.isTTY) {
    console.error("Waiting for an MCP client. Ctrl-C stops, and --config shows how to add one.");
  }
});
