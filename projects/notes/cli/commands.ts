// One command for each use case. Each prints one JSON object, so that a script can read it.
import { parseArgs, type ParseArgsConfig } from "node:util";
import { AppError, failure, messageOf, success } from "../core/errors.ts";
import type { Service } from "../service/service.ts";

type Flags = Record<string, string>;

interface Command {
  /** The flags, as --help shows them. They are parsed from this, so the two cannot disagree. */
  usage: string;
  run(service: Service, flags: Flags): Promise<unknown>;
}

export const COMMANDS: Record<string, Command> = {
  add: {
    usage: '--title T [--body B] [--tags "a, b"] [--key K]',
    run: (service, { key, ...draft }) => service.add(draft, key),
  },
  search: {
    usage: "--query Q [--tag T] [--match all|any] [--limit N] [--offset N]",
    run: (service, flags) => service.search(flags),
  },
  list: {
    usage: "[--tag T] [--limit N] [--offset N]",
    run: (service, flags) => service.search(flags),
  },
  edit: {
    usage: '--id ID [--title T] [--body B] [--tags "a, b"] [--untag T] [--version V]',
    run: (service, { id, ...changes }) => service.edit(id, changes),
  },
  delete: { usage: "--id ID", run: (service, { id }) => service.delete(id) },
  restore: { usage: "--id ID", run: (service, { id }) => service.restore(id) },
  summarize: { usage: "[--tag T]", run: (service, flags) => service.summarize(flags) },
  stats: { usage: "", run: (service) => service.stats() },
};

/** Node's `parseArgs`, with its failures in our vocabulary. */
export function parseFlags<const T extends ParseArgsConfig>(config: T, advice: string) {
  try {
    return parseArgs(config);
  } catch (error) {
    throw new AppError("bad_input", `${messageOf(error).split(/\.\s/)[0]}. ${advice}`);
  }
}

function flagsFor(name: string, args: string[]): Flags {
  const { usage } = COMMANDS[name];
  const advice = `Write it as: ${name} ${usage}`.trim();
  const flags = [...usage.matchAll(/(\[?)--(\w+)/g)].map(([, bracket, flag]) => ({
    bracket,
    flag,
  }));
  const options = Object.fromEntries(flags.map(({ flag }) => [flag, { type: "string" as const }]));
  // A value belongs to the flag before it, even one that starts with a dash: --body "- eggs".
  const joined: string[] = [];
  const isFlag = (arg = ""): boolean => flags.some(({ flag }) => arg === `--${flag}`);
  for (const arg of args) {
    if (isFlag(joined.at(-1)) && !isFlag(arg)) joined.push(`${joined.pop()}=${arg}`);
    // These commands use no model and always print JSON, so both flags are already obeyed.
    else if (arg !== "--json" && arg !== "--offline") joined.push(arg);
  }
  const { values } = parseFlags({ args: joined, options }, advice);
  const lacking = flags.find(({ bracket, flag }) => !bracket && values[flag] === undefined);
  if (lacking) throw new AppError("bad_input", `--${lacking.flag} is missing. ${advice}`);
  return { ...values } as Flags;
}

/** Never throws: a failure is a reply like any other. */
export async function runCommand(service: () => Service, name: string, args: string[]) {
  try {
    return success(await COMMANDS[name].run(service(), flagsFor(name, args)));
  } catch (error) {
    return failure(error);
  }
}
