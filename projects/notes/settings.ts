// Every setting is read here: from the environment, then .env.local, then .env.
import { existsSync, readFileSync, statSync } from "node:fs";
import { isIPv6 } from "node:net";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { AppError } from "./core/errors.ts";
import { decode } from "./core/text.ts";

type Variables = Record<string, string | undefined>;

/** Node's own parser takes a BOM for part of a name, and the \n of "C:\new" for a line break. */
function readEnvFile(path: string): Variables {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return {};
  if (stats.size > 1_000_000) throw new AppError("too_large", `${path} is over 1 MB. Shorten it.`);
  const variables: Variables = {};
  const lines = decode(readFileSync(path), { lenient: true }).split(/\r\n?|\n/);
  for (const [index, line] of lines.entries()) {
    if (/^\s*(#|$)/.test(line)) continue;
    const [, name, rest = ""] = /^\s*(?:export\s+|set\s+|\$env:)?(\w+)\s*=(.*)$/i.exec(line) ?? [];
    const quoted = /^(?:"(.*?)"|'(.*?)'|[“‘](.*?)[”’])\s*(?:#.*)?$/.exec(rest.trim());
    if (!name || (!quoted && /^\s*["'“‘]/.test(rest))) {
      console.error(`Line ${index + 1} of ${path} is ignored. Write it as NAME=value.`);
      continue;
    }
    const value = quoted ? quoted.slice(1).join("") : rest.replace(/\s#.*/, "").trim();
    variables[name.toUpperCase()] = value;
  }
  return variables;
}

/** Getters, so that a wrong setting stops only the commands that need it. */
export function loadSettings(home: string, env: Variables = process.env) {
  const sources = [env, readEnvFile(join(home, ".env.local")), readEnvFile(join(home, ".env"))];
  const text = (name: string): string | undefined =>
    sources.map((source) => source[name]?.trim().replace(/^"(.*)"$/, "$1")).find(Boolean);
  const wrong = (name: string, fix: string): AppError =>
    new AppError("bad_input", `${name} is "${text(name)}". Set it to ${fix}.`);

  function number(name: string, fallback: number, most: number): number {
    const value = Number(text(name) ?? fallback);
    if (Number.isInteger(value) && value >= 1 && value <= most) return value;
    throw wrong(name, `a whole number from 1 to ${most}`);
  }

  /** As in Ollama's own clients, "box" means port 11434 and "http://box" port 80. */
  function address(name: string, example: string): string {
    const typed = text(name) ?? example;
    const host = isIPv6(typed) ? `[${typed}]` : typed.replace(/^:/, "127.0.0.1:");
    const written = typed.includes("://") ? typed : `http://${host}`;
    const url = URL.canParse(written) ? new URL(written) : undefined;
    if (!url || !/^https?:$/.test(url.protocol) || url.username || /^\d+$/.test(typed)) {
      throw new AppError(
        "bad_input",
        `${name} is not an address. Set it to one such as ${example}.`,
      );
    }
    if (!/:\/\/|:\d+(\/|$)/.test(host)) url.port = "11434";
    if (["0.0.0.0", "[::]", "localhost"].includes(url.hostname)) url.hostname = "127.0.0.1";
    return url.origin + url.pathname.replace(/\/+$/, "");
  }

  return {
    text,
    /** A relative path starts where it was written: in the terminal's folder, or the project's. */
    get dataFolder(): string {
      const base = env.WORKSPACE_DIR?.trim() ? (env.INIT_CWD ?? ".") : home;
      const written = text("WORKSPACE_DIR") ?? "workspace";
      const literal = resolve(base, written.replace(/^~(?=$|[\\/])/, homedir), "notes");
      // Notes that are already there stay in use, even in a folder that is called $HOME.
      if (existsSync(literal)) return literal;
      const path = written.replace(/^(~|\$HOME|%USERPROFILE%)(?=$|[\\/])/i, homedir);
      return resolve(base, path.replaceAll("\\", "/"), "notes");
    },
    get ollamaUrl(): string {
      return address("OLLAMA_HOST", "127.0.0.1:11434");
    },
    /** An OpenAI-compatible server, which takes Ollama's place. */
    get chatUrl(): string | undefined {
      const example = "http://127.0.0.1:1234/v1";
      if (!text("CHAT_URL")) return undefined;
      if (!/:\/\/|:\d/.test(text("CHAT_URL")!))
        throw wrong("CHAT_URL", `an address such as ${example}`);
      const url = address("CHAT_URL", example).replace(/\/(chat\/completions|models)$/, "");
      return url === new URL(url).origin ? `${url}/v1` : url;
    },
    get chatApiKey(): string | undefined {
      return text("CHAT_API_KEY");
    },
    get chatModel(): string | undefined {
      return text("CHAT_MODEL");
    },
    get offline(): boolean {
      const value = text("NOTES_OFFLINE") ?? "0";
      if (/^(0|1|true|false|yes|no|on|off)$/i.test(value)) return /^(1|true|yes|on)$/i.test(value);
      throw wrong("NOTES_OFFLINE", "1 or 0");
    },
    get port(): number {
      return number("NOTES_PORT", 8012, 65535);
    },
    get modelSeconds(): number {
      return number("NOTES_MODEL_SECONDS", 120, 300);
    },
    get summarySeconds(): number {
      return number("NOTES_SUMMARY_SECONDS", 30, 3600);
    },
  };
}

export type Settings = ReturnType<typeof loadSettings>;
