import { APP } from "../core/app.ts";
import { COMMANDS } from "./commands.ts";

const usages = Object.entries(COMMANDS).map(([name, { usage }]) => `  ${name.padEnd(10)}${usage}`);

export const HELP = `${APP.name}: keep notes by chat, by command, or in the browser.

  ${APP.command} "remember to renew the lease #home"
  ${APP.command} --chat
  ${APP.command} --offline "list notes"
  ${APP.command} serve [--port N]

  --chat      a conversation in the terminal
  --offline   use the command router, and no model
  --yes       agree to a deletion in advance
  --json      print the reply to one message as a JSON object
  serve       the web pages and the REST API, on 127.0.0.1:8012

These commands need no model. Each prints one JSON object (add -s after \`npm run\` to get only that):

${usages.map((line) => line.trimEnd()).join("\n")}

Settings come from .env and .env.local: WORKSPACE_DIR, OLLAMA_HOST, CHAT_MODEL, CHAT_URL,
CHAT_API_KEY, NOTES_OFFLINE, NOTES_PORT, NOTES_MODEL_SECONDS and NOTES_SUMMARY_SECONDS.`;
