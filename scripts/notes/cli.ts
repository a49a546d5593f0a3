// `npm run notes`: the notes agent, with the course's settings, Ollama and chat model.
import { connectOllama } from "../../lib/kit/chat/connection.ts";
import { root } from "../../lib/kit/system/settings.ts";
import { run } from "../../projects/notes/run.ts";

process.exitCode = await run(process.argv.slice(2), {
  home: root,
  connect(settings) {
    // The course reads only .env, and the notes agent reads .env.local too.
    for (const name of ["OLLAMA_HOST", "CHAT_MODEL"]) process.env[name] = settings.text(name) ?? "";
    return connectOllama();
  },
});
