// A fetch for addresses that a model chose. Each hop is resolved once, checked, and then dialled at
// the very address that was checked, so a name cannot change its answer in between.
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { codeOf, messageOf, WorkbookError } from "../system/errors.ts";
import { formatBytes } from "../system/meter.ts";
import { truncate } from "../system/truncate.ts";
import { portOf } from "../services/network.ts";
import { settings } from "../system/settings.ts";
import { isAllowed, isPublic } from "./address.ts";
import { currentNetwork, type Resolver } from "./network.ts";

export const LIMITS = { maxBytes: 10e6, timeoutMs: 20_000, redirects: 5, urlLength: 8000 };

/** Wikipedia refuses clients that do not say what they are, and limits those with no contact. */
function userAgent(url: URL): string {
  const { wikipediaContact, wikipediaUrl } = settings;
  const isWikipedia =
    /(^|\.)wikipedia\.org$/.test(url.hostname) || `${wikipediaUrl}/`.startsWith(`${url.origin}/`);
  // A header holds only ASCII.
  const contact = isWikipedia && wikipediaContact?.replace(/[^ -~]+/g, encodeURIComponent);
  return `LocalAgentsWorkbook/0.1 (${contact || "a course on AI agents, run by a learner"}) Node.js`;
}

export interface FetchOptions {
  /** Counted after decompression. */
  maxBytes?: number;
  /** For the whole fetch, with its redirects. */
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Names that may lead to a private address, as "host" or "host:port". Adds to WEB_ALLOW. */
  allow?: string[];
  /** Takes the place of the network that the WEB setting chooses, and of WEB_ALLOW. */
  resolver?: Resolver;
}

export interface Fetched {
  /** After redirects: the address to cite. */
  url: string;
  /** Such as "text/html", or "" if the server names none. */
  type: string;
  charset?: string;
  bytes: Buffer;
}

/** The server answered, with a status other than success. */
export class HttpError extends WorkbookError {
  constructor(
    url: URL,
    readonly status: number,
    readonly retryAfter?: string,
  ) {
    const later = status === 429 || status >= 500;
    super(
      `${truncate(url.href, 200)} answered with status ${status}.`,
      later ? "Try again later." : "Search for another page.",
    );
  }
}

export async function guardedFetch(address: string, options: FetchOptions = {}): Promise<Fetched> {
  const { maxBytes = LIMITS.maxBytes, timeoutMs = LIMITS.timeoutMs } = options;
  const network = options.resolver ? { resolver: options.resolver, allow: [] } : currentNetwork();
  const allow = [...network.allow, ...(options.allow ?? [])];
  const deadline = AbortSignal.timeout(timeoutMs);
  const signal = AbortSignal.any(options.signal ? [deadline, options.signal] : [deadline]);

  let url = parseUrl(address.trim());
  try {
    for (let hop = 0; hop <= LIMITS.redirects; hop++) {
      const resolved = await untilAborted(network.resolver(bareHost(url)), signal);
      checkAddresses(url, resolved, allow);
      const response = await get(url, resolved, signal);
      const { statusCode: status = 0, headers } = response;
      try {
        if ([301, 302, 303, 307, 308].includes(status) && headers.location) {
          // Node reads a header as Latin-1, and servers send UTF-8.
          url = parseUrl(Buffer.from(headers.location, "latin1").toString(), url);
          continue;
        }
        if (status < 200 || status > 299) throw new HttpError(url, status, headers["retry-after"]);
        const [type, ...parameters] = (headers["content-type"] ?? "").toLowerCase().split(";");
        const charset = /charset="?([\w-]+)/.exec(parameters.join(";"))?.[1];
        const bytes = await readBody(response, url, maxBytes);
        signal.throwIfAborted(); // A body of no stated length also "ends" when we cut it off.
        return { url: url.href, type: type.trim(), ...(charset && { charset }), bytes };
      } finally {
        response.destroy();
      }
    }
  } catch (cause) {
    options.signal?.throwIfAborted();
    if (cause instanceof WorkbookError) throw cause;
    const problem = deadline.aborted
      ? `${url.host} took more than ${timeoutMs / 1000} seconds.`
      : `${url.host} cannot be reached (${codeOf(cause) ?? messageOf(cause)}).`;
    const proxy = settings.hasProxy ? " The web tools do not go through HTTPS_PROXY." : "";
    throw new WorkbookError(problem, `Check the address and your connection.${proxy}`, { cause });
  }
  const problem = `${truncate(address, 200)} redirects more than ${LIMITS.redirects} times.`;
  throw new WorkbookError(problem, "Search for another page.");
}

function parseUrl(address: string, base?: URL): URL {
  const fits = address.length <= LIMITS.urlLength && URL.canParse(address, base?.href);
  const url = fits ? new URL(address, base) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    const problem = `"${truncate(address, 80)}" is not a web address.`;
    throw new WorkbookError(problem, "Give a whole one, that starts with http:// or https://.");
  }
  if (url.username || url.password) {
    const problem = `The address for ${url.host} holds a user name or a password.`;
    throw new WorkbookError(problem, "Only pages that need no login can be fetched.");
  }
  url.hash = "";
  return url;
}

const bareHost = (url: URL): string => url.hostname.replace(/^\[|\]$/g, "");

type Resolved = Awaited<ReturnType<Resolver>>;

function checkAddresses(url: URL, resolved: Resolved, allow: string[]): void {
  if (resolved.length === 0) throw new Error("it has no address");
  if (isAllowed(url, allow)) return;
  // Node dials a numeric host as it stands, whatever the resolver said.
  const addresses = [...resolved.map(({ address }) => address), ...[bareHost(url)].filter(isIP)];
  if (addresses.every(isPublic)) return;
  throw new WorkbookError(
    `${url.host} is a private address, so it was not fetched.`,
    `If you trust it, add ${url.host} to WEB_ALLOW in .env.`,
  );
}

/** A lookup cannot be cancelled, only left behind. */
function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = () => reject(signal.reason);
    signal.addEventListener("abort", stop, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", stop));
    if (signal.aborted) stop();
  });
}

function get(url: URL, resolved: Resolved, signal: AbortSignal): Promise<IncomingMessage> {
  const found = resolved.map(({ address }) => ({ address, family: isIP(address) }));
  const lookup: LookupFunction = (_name, { all }, done) =>
    setImmediate(() => (all ? done(null, found) : done(null, found[0].address, found[0].family)));
  const headers = {
    host: url.host,
    "user-agent": userAgent(url),
    accept: "text/html, application/json;q=0.9, */*;q=0.8",
    "accept-encoding": "gzip, deflate, br",
    "accept-language": "en, *;q=0.5",
  };
  const request = url.protocol === "https:" ? httpsRequest : httpRequest;
  // No shared agent: it could hand over a connection that was opened under other rules.
  const options = { lookup, port: resolved[0].port ?? portOf(url), headers, signal, agent: false };
  return new Promise((resolve, reject) => request(url, options, resolve).on("error", reject).end());
}

const DECOMPRESSORS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

async function readBody(response: IncomingMessage, url: URL, maxBytes: number): Promise<Buffer> {
  const tooLarge = new WorkbookError(
    `${truncate(url.href, 200)} is over the limit of ${formatBytes(maxBytes)}.`,
    "Download it yourself, and add it as a file.",
  );
  if (Number(response.headers["content-length"]) > maxBytes) throw tooLarge;
  const decompressor = DECOMPRESSORS.get(response.headers["content-encoding"]?.toLowerCase() ?? "");
  const body: Readable = decompressor ? pipeline(response, decompressor(), () => {}) : response;
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of body) {
    if ((size += piece.length) > maxBytes) throw tooLarge;
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}
