// Any web page that you visit can send requests to 127.0.0.1. These rules turn them away.
import type { IncomingHttpHeaders } from "node:http";
import { AppError } from "../core/errors.ts";

export function refuseStrangers({ host = "", origin, ...headers }: IncomingHttpHeaders): void {
  // A site that points its own name at 127.0.0.1 still arrives with that name as its Host.
  if (!/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(host)) {
    throw new AppError("forbidden", "This server answers only to 127.0.0.1 and localhost.");
  }
  // A picture or a script tag sends no Origin, but the browser still says where it came from.
  const isEmbedded =
    /^(cross|same)-site$/.test(String(headers["sec-fetch-site"])) &&
    headers["sec-fetch-dest"] !== "document";
  if (isEmbedded || (origin !== undefined && origin !== `http://${host.toLowerCase()}`)) {
    throw new AppError("forbidden", "This server answers only to its own pages.");
  }
}

/** Even if a note did get into a page as HTML, it could run no script and load nothing. */
export const SAFE_HEADERS = {
  "content-security-policy":
    "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "cache-control": "no-store",
};
