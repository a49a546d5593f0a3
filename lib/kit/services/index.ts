// The two servers that the course talks to. Whoever needs one first starts it, and it keeps
// running in the background until `npm run stop`.
export { ensureChroma, stopChroma } from "./chroma.ts";
export { ensureOllama } from "./ollama/server.ts";
