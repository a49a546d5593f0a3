export { fileServer } from "./services/mcp-file-server.ts";
