// A Postgres of the test's own, on loopback, with a password and a folder that are thrown away.
import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const DEBIAN = "/usr/lib/postgresql";
const programs = [
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : []),
  ...(process.env.PATH ?? "").split(delimiter),
].find((folder) => ["initdb", "postgres"].every((name) => existsSync(join(folder, name))));

export const NO_POSTGRES =
  !programs && `Postgres' programs initdb and postgres are not on PATH or in ${DEBIAN}.`;

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), "workbook-postgres-"));
  // Postgres will not run as root, so there it runs as "nobody".
  const account = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
  if (account) chownSync(folder, account.uid, account.gid);
  const options = { ...account, cwd: folder, env: { LC_ALL: "C" } };

  const password = randomBytes(12).toString("hex");
  writeFileSync(join(folder, "password"), password);
  if (account) chownSync(join(folder, "password"), account.uid, account.gid);
  const setUp = "-D data -U learner -A scram-sha-256 --pwfile password -E UTF8 --no-sync";
  execFileSync(join(programs!, "initdb"), setUp.split(" "), options);

  const port = await freePort();
  const flags = `-D data -h 127.0.0.1 -p ${port} -F -c unix_socket_directories=`;
  const server = spawn(join(programs!, "postgres"), flags.split(" "), options);
  const ended = once(server, "exit");
  let log = "";
  await new Promise<void>((resolve, reject) => {
    server.stderr.on("data", (text) => (log += text).includes("ready to accept") && resolve());
    ended.then(() => reject(new Error(`Postgres did not start:\n${log}`)), reject);
  });
  return {
    url: `postgresql://learner:${password}@127.0.0.1:${port}/postgres`,
    async stop() {
      server.kill("SIGINT");
      await ended;
      rmSync(folder, { recursive: true });
    },
  };
}
