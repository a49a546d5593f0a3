import { command } from "../../lib/kit/system/command.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";

const help = `
Ask the part 1 agent. It can calculate, search your courses and pictures, and save a file.

  npm run ask -- "What is 15% of 2,340?"     one question
  npm run -s ask -- --json "…"               {answer, toolCalls: [{name, args, result}], model}
  npm run ask                                a chat

Settings: CHAT_MODEL, COURSES_FILE, IMAGES_DIR, PERSONA, TOOL_CALLS. See site/docs/agent.md.`;

await command(help, { json: { type: "boolean" } }, async ({ values, positionals }) => {
  const question = positionals.join(" ");
  const isChat = positionals.length === 0;
  if (isChat && values.json) {
    throw new WorkbookError("--json needs a question.", 'Try: npm run -s ask -- --json "2 + 2"');
  }
  // Loaded here, so that --help answers at once.
  const { checkQuestion, startConversation } = await import("./conversation.ts");
  const { createCourseAgent } = await import("./course-agent.ts");
  const { answerAloud, chat, showStep } = await import("./terminal.ts");
  if (!isChat) checkQuestion(question);

  const { agent, model, warmUp } = await createCourseAgent();
  if (isChat) {
    const leaving = new AbortController();
    // While the user types. If it fails, so will the first question, which then says why.
    if (process.stdin.isTTY) warmUp(leaving.signal).catch(() => {});
    return chat(() => startConversation(agent), model).finally(() => leaving.abort());
  }
  const ask = startConversation(agent);
  if (!values.json) return answerAloud(ask, question);
  console.log(JSON.stringify({ ...(await ask(question, { onStep: showStep })), model }));
});
