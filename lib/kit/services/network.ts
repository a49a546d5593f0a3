import { connect, createServer, isIPv6, type AddressInfo } from "node:net";
import { WorkbookError } from "../system/errors.ts";

export const loopback = (port: number): string => `http://127.0.0.1:${port}`;

export const portOf = (url: URL): number =>
  Number(url.port || (url.protocol === "https:" ? 443 : 80));

/** Turns an address as people write it ("box", ":11434", "0.0.0.0") into a URL to connect to. */
export function parseAddress(text: string, defaultPort: number, setting: string): string {
  const hasScheme = text.includes("://");
  const host = isIPv6(text) ? `[${text}]` : text.replace(/^:/, "127.0.0.1:");
  const written = hasScheme ? text : `http://${host}`;
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.search || /^\d+$/.test(text)) {
    const fix = `Write it as http://HOST:PORT, for example ${loopback(defaultPort)}, or remove it.`;
    throw new WorkbookError(`${setting} is not the address of a server.`, fix);
  }
  // As in Ollama's own clients, a scheme brings its own port: http://box means port 80.
  if (!hasScheme && !/:\d+(\/|$)/.test(host)) url.port = String(defaultPort);
  // "localhost" may resolve to ::1, where neither server listens.
  if (["0.0.0.0", "[::]", "localhost"].includes(url.hostname)) url.hostname = "127.0.0.1";
  return url.origin + url.pathname.replace(/\/+$/, "");
}

/** Whether anything accepts connections there. It sends nothing, so a busy server still counts. */
export function isListening(address: string): Promise<boolean> {
  const url = new URL(address);
  const port = portOf(url);
  return new Promise((resolve) => {
    const socket = connect({ host: url.hostname.replace(/[[\]]/g, ""), port, timeout: 5000 });
    const settle = (listening: boolean) => () => (socket.destroy(), resolve(listening));
    socket.on("connect", settle(true)).on("error", settle(false)).on("timeout", settle(false));
  });
}

/** The JSON object that a server answers with, or undefined if it gives none. */
export async function getJson<T extends object>(
  url: string,
  timeoutMs = 5000,
): Promise<T | undefined> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(timeoutMs) });
    const body: unknown = await response.json();
    return response.ok && body && typeof body === "object" ? (body as T) : undefined;
  } catch {
    return undefined;
  }
}

/** `preferred` or one just above it, and failing those any free port. */
export async function freePort(preferred: number): Promise<number> {
  for (const port of [preferred, preferred + 1, preferred + 2, 0]) {
    const bound = await new Promise<number | undefined>((resolve) => {
      const server = createServer().on("error", () => resolve(undefined));
      server.listen(port % 65536, "127.0.0.1", () => {
        const { port } = server.address() as AddressInfo;
        server.close(() => resolve(port));
      });
    });
    // macOS and Windows let us bind 127.0.0.1 although another program holds 0.0.0.0.
    if (bound && (process.platform === "linux" || !(await isListening(loopback(bound)))))
      return bound;
  }
  const fix = "Check that a firewall or a sandbox does not forbid local servers.";
  throw new WorkbookError("No port on 127.0.0.1 can be opened.", fix);
}
