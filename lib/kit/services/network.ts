import { connect, createServer, type AddressInfo } from "node:net";
import { WorkbookError } from "../system/errors.ts";
import { loopback } from "./address.ts";

export { loopback, parseAddress } from "./address.ts";

export const portOf = (url: URL): number =>
  Number(url.port || (url.protocol === "https:" ? 443 : 80));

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
