// Lets npm install from a class pack. A lockfile without addresses makes npm ask a registry where
// each tarball is, so a small one on loopback answers. npm checks each against the lockfile.
import { once } from "node:events";
import { createReadStream, existsSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { lockedPackages, runNpm, tarballName } from "./npm.mjs";

/**
 * Whether npm installs a package on a platform such as "win32-x64".
 * @param {import("./npm.mjs").Locked} locked
 * @param {string} platform
 */
export function isFor({ os, cpu, inBundle }, platform) {
  /** @type {(list: string[] | undefined, value: string) => boolean} */
  const allows = (list = [], value) =>
    !list.includes(`!${value}`) &&
    (list.includes(value) || list.every((one) => one.startsWith("!")));
  const [system, processor] = platform.split("-");
  return !inBundle && allows(os, system) && allows(cpu, processor);
}

/**
 * @param {string} folder
 * @param {string[]} args
 * @param {string} course
 */
export async function installFromPack(folder, args, course) {
  if (!existsSync(join(folder, "pack.json"))) {
    throw new Error(`${folder} is not a class pack. Give --from the folder that holds pack.json.`);
  }
  const platform = `${process.platform}-${process.arch}`;
  const locked = lockedPackages(course);
  const fileOf = (/** @type {typeof locked[0]} */ one) => join(folder, "npm", tarballName(one));
  const absent = locked.find((one) => isFor(one, platform) && !existsSync(fileOf(one)));
  if (absent) {
    throw new Error(
      `The pack lacks ${absent.name} ${absent.version}. Ask for one made from this version of the course, with --platform ${platform}.`,
    );
  }

  const server = createServer((request, response) => {
    const asked = (request.url ?? "").slice(1).replace(/%2f/i, "/");
    const tarball = locked.find((one) => asked === `-/${tarballName(one)}`);
    if (tarball)
      return createReadStream(fileOf(tarball))
        .on("error", () => response.destroy())
        .pipe(response);
    const versions = locked
      .filter(({ name }) => name === asked)
      .map((one) => {
        const dist = {
          tarball: `http://${request.headers.host}/-/${tarballName(one)}`,
          integrity: one.integrity,
        };
        return [one.version, { ...one, dist }];
      });
    response.writeHead(versions.length ? 200 : 404, { "content-type": "application/json" });
    response.end(JSON.stringify({ name: asked, versions: Object.fromEntries(versions) }));
  });
  // A slow machine's npm reuses a connection that the usual five seconds have closed meanwhile.
  Object.assign(server, { keepAliveTimeout: 0, headersTimeout: 0, requestTimeout: 0 });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const cache = mkdtempSync(join(tmpdir(), "workbook-npm-"));
  const local = [`--registry=http://127.0.0.1:${port}`, "--noproxy=127.0.0.1", `--cache=${cache}`];
  try {
    const patient = ["--fetch-timeout=0", "--fetch-retries=2", "--fetch-retry-mintimeout=100"];
    return await runNpm([...args, ...local, "--offline=false", ...patient], course);
  } finally {
    server.close().closeAllConnections();
    rmSync(cache, { recursive: true, force: true });
  }
}
