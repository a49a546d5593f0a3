// How to start the MCP project's reference server for files, which lesson 20 connects to.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** The installed copy, run by this Node: `npx` would want the network, and a shell on Windows. */
export function fileServer(folder: string): { command: string; args: string[] } {
  const entry = require.resolve("@modelcontextprotocol/server-filesystem/dist/index.js");
  return { command: process.execPath, args: [entry, folder] };
}
