// The one place where the layers are put together, and the command line picks an interface.
import { createChat, type Chat } from "./chat/chat.ts";
import { findModel, ollamaModel, type Connection, type Model } from "./chat/model.ts";
import { serverModel } from "./chat/server-model.ts";
import { COMMANDS, parseFlags, runCommand } from "./cli/commands.ts";
import { HELP } from "./cli/help.ts";
import { answerOnce, converse } from "./cli/terminal.ts";
import { AppError, failure, messageOf } from "./core/errors.ts";
import { openStore } from "./memory/store.ts";
import { createService, type Service } from "./service/service.ts";
import { loadSettings, type Settings } from "./settings.ts";

export interface Host {
  /** The folder that holds .env, and by default the workspace. */
  home: string;
  /** Another way to find Ollama and its model. */
  connect?: (settings: Settings) => Promise<Connection>;
}

const flag = { type: "boolean" } as const;
const options = {
  chat: flag,
  offline: flag,
  yes: flag,
  json: flag,
  port: { type: "string" },
} as const;

function serviceFor({ dataFolder, summarySeconds }: Settings): Service {
  return createService(openStore(dataFolder), { subagent: { seconds: summarySeconds } });
}

function modelFor(settings: Settings, connect: Host["connect"]): Model {
  const { chatUrl: url, chatApiKey: apiKey, chatModel: model, modelSeconds } = settings;
  if (url) return serverModel({ url, apiKey, model }, modelSeconds);
  const find = connect ?? (async () => findModel(settings.ollamaUrl, model));
  return ollamaModel(() => find(settings), modelSeconds);
}

/** Runs one command line, and returns its exit code. */
export async function run(args: string[], host: Host): Promise<number> {
  const name = args.find((arg) => arg !== "--offline" && arg !== "--json") ?? "help";
  if (name === "help" || args.includes("--help") || args.includes("-h")) {
    console.log(HELP);
    return 0;
  }
  const rest = args.toSpliced(args.indexOf(name), 1);
  // "--offline list notes" is a message, and "--offline list --tag work" a command.
  const isMessage =
    args[0] === "--offline" && !rest.some((it) => /^--(?!offline|yes|json)/.test(it));
  if (Object.hasOwn(COMMANDS, name) && (!isMessage || name === "stats")) {
    const reply = await runCommand(() => serviceFor(loadSettings(host.home)), name, rest);
    console.log(JSON.stringify(reply));
    return reply.status === "ok" ? 0 : 1;
  }
  try {
    return await talkOrServe(args, host);
  } catch (error) {
    if (args.includes("--json")) console.log(JSON.stringify(failure(error)));
    else console.error(messageOf(error));
    return 1;
  }
}

async function talkOrServe(args: string[], { home, connect }: Host): Promise<number> {
  const advice = "Add --help to see how to use this command.";
  const { values, positionals } = parseFlags({ args, options, allowPositionals: true }, advice);
  const settings = loadSettings(home);
  const service = serviceFor(settings);
  const model = values.offline || settings.offline ? undefined : modelFor(settings, connect);
  const newChat = (): Chat => createChat(service, { model });
  const message = positionals.join(" ");
  // LangChain uploads every run if it inherits one of these from some other project's shell.
  for (const name of Object.keys(process.env)) {
    if (/^LANG(SMITH|CHAIN)_TRACING/.test(name)) delete process.env[name];
  }

  if (message === "serve") {
    const { serve } = await import("./api/server.ts");
    const { url } = await serve({ service, newChat }, values.port ?? settings.port);
    console.log(`Open ${url}  (chat: /chat, API: /docs). Ctrl-C stops the server.`);
    console.error(`The notes are kept in ${settings.dataFolder}`);
    return 0;
  }
  if (positionals[0] === "serve" || values.port !== undefined) {
    throw new AppError("bad_input", "To start the server, write: serve [--port N]");
  }
  if (!values.chat) return answerOnce(newChat(), message, values);
  if (message || values.json || values.yes) {
    throw new AppError("bad_input", `--chat takes no message, --json or --yes. ${advice}`);
  }
  await converse(newChat);
  return 0;
}
