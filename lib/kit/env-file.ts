// Reads .env as editors really save it. Node's own parser does not: it takes a BOM for part of the
// first name, and turns the \n of "C:\new" into a line break.
import { readFileSync, statSync } from "node:fs";

export interface EnvFile {
  values: Map<string, string>;
  /** Numbers of the lines that are neither a setting nor a comment. */
  badLines: number[];
}

const MAX_BYTES = 1_000_000;

function decode(bytes: Buffer): string {
  const starts = (...mark: number[]) => mark.every((byte, i) => bytes[i] === byte);
  if (starts(0xfe, 0xff) || bytes[0] === 0) return new TextDecoder("utf-16be").decode(bytes);
  if (starts(0xff, 0xfe) || bytes[1] === 0) return new TextDecoder("utf-16le").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // Streaming avoids a shortcut in some versions of Node, which decodes this as Latin-1.
    return new TextDecoder("windows-1252").decode(bytes, { stream: true });
  }
}

/** A value without its quotes (curly ones too) or trailing comment. Undefined if a quote is open. */
function valueOf(text: string): string | undefined {
  if (!/^["'“‘]/.test(text.trimStart())) return text.replace(/\s#.*/, "").trim();
  const quoted = /^(?:"(.*?)"|'(.*?)'|“(.*?)”|‘(.*?)’)\s*(?:#.*)?$/.exec(text.trim());
  return quoted?.slice(1).find((value) => value !== undefined);
}

export function parseEnvFile(bytes: Buffer): EnvFile {
  const file: EnvFile = { values: new Map(), badLines: [] };
  decode(bytes)
    .split(/\r\n|\r|\n/)
    .forEach((written, index) => {
      const line = written.trim();
      if (!line || line.startsWith("#")) return;
      const [, name, rest] = /^(?:export\s+|set\s+|\$env:)?(\w+)\s*=(.*)$/i.exec(line) ?? [];
      // A NUL is left where PowerShell's >> has added UTF-16 to a UTF-8 file.
      const value = name && !line.includes("\0") ? valueOf(rest) : undefined;
      if (value === undefined) file.badLines.push(index + 1);
      else file.values.set(name.toUpperCase(), value);
    });
  return file;
}

let last: { key: string; file: EnvFile } | undefined;

/** The file as it is now, so that an edit reaches a running kernel. */
export function readEnvFile(path: string): EnvFile {
  const stat = statSync(path, { throwIfNoEntry: false });
  // Some people call their Python environment .env.
  if (!stat?.isFile()) return { values: new Map(), badLines: [] };
  const key = `${path} ${stat.mtimeMs} ${stat.size}`;
  if (last?.key !== key) {
    const tooLarge = stat.size > MAX_BYTES;
    last = { key, file: parseEnvFile(tooLarge ? Buffer.alloc(0) : readFileSync(path)) };
    const lines = last.file.badLines.slice(0, 10).join(", ");
    if (tooLarge) console.error(`Ignoring ${path}: it is over 1 MB.`);
    if (lines)
      console.error(`Ignoring line ${lines} of ${path}: write NAME=value, and save as UTF-8.`);
  }
  return last.file;
}
