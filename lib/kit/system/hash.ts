import { createHash } from "node:crypto";

/** The start of a SHA-256, in hex. Stored names are made with it, so its result must not change. */
export const shortHash = (content: string | Uint8Array, length = 12): string =>
  createHash("sha256").update(content).digest("hex").slice(0, length);
