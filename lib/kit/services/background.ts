// Servers that outlive the command which started them. Each has a record in the cache.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { WorkbookError } from "../system/errors.ts";
import { shortHash } from "../system/hash.ts";
import { withLock } from "../system/lock.ts";
import { realPath } from "../system/real-path.ts";
import { root, settings } from "../system/settings.ts";
import { birthOf } from "./birth.mjs";
import { freePort, isListening, loopback } from "./network.ts";

export interface Service {
  name: string;
  /** The folder that it keeps its data in. Without one, it serves everyone who shares the cache. */
  folder?: string;
  /** The port to use if it is free. */
  port: number;
  /** `details` are kept in its record, for whoever finds it running later. */
  launch(port: number): {
    argv: string[];
    env?: Record<string, string>;
    details?: Record<string, string>;
  };
  isHealthy(record: ServiceRecord): Promise<boolean>;
}

interface ProcessId {
  pid: number;
  birth: string;
}

export interface ServiceRecord {
  version: 1;
  id: string;
  name: string;
  url: string;
  /** The checkout that started it, and so may stop it. */
  root: string;
  folder?: string;
  details: Record<string, string>;
  server: ProcessId;
  keeper: ProcessId;
}

type Identity = Pick<Service, "name" | "folder">;

const recordsDir = (): string => join(settings.cacheDir, "services");

/** Two spellings of one folder share a record, or each would end the other's server. */
function recordFileOf({ name, folder }: Identity): string {
  const suffix = folder ? `-${shortHash(realPath(folder))}` : "";
  return join(recordsDir(), `${name.toLowerCase()}${suffix}.json`);
}

const claimFileOf = ({ folder }: Identity): string | undefined =>
  folder && join(folder, "server-id");

export const logFileOf = ({ name, folder }: Identity): string =>
  join(folder ?? recordsDir(), `${name.toLowerCase()}.log`);

const textOf = (file: string): string => (existsSync(file) ? readFileSync(file, "utf8") : "");

function readRecord(file: string): ServiceRecord | undefined {
  try {
    const record = JSON.parse(textOf(file)) as ServiceRecord;
    return record.version === 1 && record.server.pid > 0 && record.keeper.pid > 0
      ? record
      : undefined;
  } catch {
    return undefined; // Its keeper ends a server whose record is damaged, so nothing is lost.
  }
}

const isAlive = ({ pid, birth }: ProcessId): boolean => Boolean(birth) && birthOf(pid) === birth;

function recordFiles(): string[] {
  const names = existsSync(recordsDir()) ? readdirSync(recordsDir()) : [];
  return names.filter((name) => name.endsWith(".json")).map((name) => join(recordsDir(), name));
}

export const allRecords = (): ServiceRecord[] =>
  recordFiles().flatMap((file) => readRecord(file) ?? []);

/** The record of a service that is up. */
export async function findRunning(service: Identity): Promise<ServiceRecord | undefined> {
  const record = readRecord(recordFileOf(service));
  const claim = claimFileOf(service);
  if (!record || (claim && textOf(claim) !== record.id)) return undefined;
  return isAlive(record.server) && (await isListening(record.url)) ? record : undefined;
}

/** Finds a service or starts it. Of several processes that ask at once, one does the starting. */
export async function ensureRunning(service: Service): Promise<ServiceRecord> {
  const findOrStart = async () => {
    const running = await findRunning(service);
    if (running) return running;
    const leftOver = readRecord(recordFileOf(service));
    if (leftOver) await stopService(leftOver);
    // One lock for the choice of ports too, or two workspaces could both see the same one free.
    return withLock(join(recordsDir(), `${service.name.toLowerCase()}-port`), () => start(service));
  };
  return (await findRunning(service)) ?? withLock(recordFileOf(service), findOrStart);
}

async function start(service: Service): Promise<ServiceRecord> {
  const { name, folder } = service;
  const port = await freePort(service.port);
  const { argv, env, details = {} } = service.launch(port);
  const record = { version: 1, id: randomUUID(), name, url: loopback(port), root, folder, details };
  const recordFile = recordFileOf(service);
  const claimFile = claimFileOf(service);
  const logFile = logFileOf(service);
  if (folder) mkdirSync(folder, { recursive: true });
  if (claimFile) writeFileSync(claimFile, record.id);

  const log = openSync(logFile, "w", 0o600);
  const job = JSON.stringify({ argv, record, recordFile, claimFile });
  const { stdout } = spawnSync(process.execPath, [join(import.meta.dirname, "detach.mjs")], {
    cwd: existsSync(homedir()) ? homedir() : tmpdir(), // Windows cannot delete a folder in use.
    env: { ...process.env, NODE_OPTIONS: undefined, ...env, WORKBOOK_KEEP: job },
    stdio: ["ignore", "pipe", log],
    windowsHide: true,
  });
  closeSync(log);
  const keeper = Number(stdout);

  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(50)) {
    if (!keeper || !birthOf(keeper)) break;
    const started = readRecord(recordFile);
    if (started?.id === record.id && (await service.isHealthy(started))) return started;
  }
  rmSync(recordFile, { force: true });
  const lastLine = stripVTControlCharacters(textOf(logFile)).trim().split("\n").at(-1)?.trim();
  throw new WorkbookError(
    `${name} did not start${lastLine ? ` (${lastLine.slice(0, 300)})` : ""}.`,
    `Its log is ${logFile}. Run \`npm run doctor\` to check each part.`,
  );
}

/** Ends a service, and says whether it was running. */
export async function stopService(record: ServiceRecord): Promise<boolean> {
  const wasRunning = isAlive(record.server);
  const file = recordFiles().find((one) => readRecord(one)?.id === record.id);
  if (file) rmSync(file, { force: true });
  for (let waited = 0; waited < 15_000 && isAlive(record.server); waited += 50) {
    if (!isAlive(record.keeper)) {
      // On Windows a server dies with its keeper, so a live id there belongs to someone else.
      if (process.platform === "win32") return false;
      signalOrphan(record.server.pid, waited < 10_000 ? "SIGTERM" : "SIGKILL");
    }
    await sleep(50);
  }
  return wasRunning;
}

function signalOrphan(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It ended just now.
  }
}
