// "Your turn": the section at the end of part 1, and the data that it fetches.
import { join } from "node:path";
import { KNOWN_MODELS } from "../../lib/kit/services/ollama/models.ts";
import { readCourses } from "../../lib/kit/tables/course-file.ts";
import { messageOf } from "../../lib/kit/system/errors.ts";
import { drawGraph } from "../../lib/kit/figures/graphs.ts";
import type { Lesson } from "../../lib/kit/lesson/notebook.ts";
import { root, settings } from "../../lib/kit/system/settings.ts";
import type { Site } from "../generate/site.ts";
import { fold } from "../pages/lesson-cells.ts";
import type { LessonLink } from "../pages/lesson.ts";
import type { PageContext } from "../render/context.ts";
import { html, type Html } from "../render/html.ts";
import { renderHeading, renderMarkdown } from "../render/markdown.ts";
import { lessonUrl } from "../generate/urls.ts";
import { endsPartOne } from "../starters/one-file.ts";
import type { TurnData } from "./data.ts";

const EXAMPLES = ["What is 4,817 times 293?", "Is there a postgraduate course on robotics?"];

/** client.ts puts the page's origin in place of https://this.site. */
const ADVICE = `Ollama accepts requests from pages on localhost. For this site, set \`OLLAMA_ORIGINS\` to its origin, which is its address without the path. Quit Ollama, then start it with the setting:

\`\`\`sh
OLLAMA_ORIGINS="https://this.site" ollama serve
\`\`\`

\`\`\`powershell
$env:OLLAMA_ORIGINS = "https://this.site"; ollama serve
\`\`\`

- If the course started your Ollama, run \`npm run stop\` first, and \`npm start\` in place of \`ollama serve\`.
- If it is a Linux service, run \`sudo systemctl edit ollama\`, add \`Environment="OLLAMA_ORIGINS=https://this.site"\` under \`[Service]\`, and restart it.
- Every page of that origin can then use your Ollama, so name only sites that you trust, and never \`*\`.

Your browser may also ask whether this page can reach your local network, and some browsers keep an https page from any http address. If yours does, run \`npm run site\` in the course and use that copy of this page, which needs no setting.`;

async function drawAgent(): Promise<Pick<TurnData, "svg" | "alt">> {
  const { createLocalAgent } = await import("../../projects/agent/agent.ts");
  // The graph's shape does not depend on its model, which is never called here.
  const { svg, alt } = (await drawGraph(createLocalAgent({ model: undefined as never, tools: [] })))
    .data;
  return { svg, alt };
}

/** Only data/courses.csv is published. COURSES_FILE may name something private. */
function sampleCourses({ warnings }: Site): Pick<TurnData, "courses" | "subject"> {
  const file = join(root, "data", "courses.csv");
  try {
    if (settings.coursesFile !== file)
      return { courses: readCourses(file, ""), subject: "courses" };
    return { courses: readCourses(), subject: settings.coursesSubject };
  } catch (error) {
    warnings.add(`"Your turn" has no courses to search. ${messageOf(error)}`);
    return { courses: [], subject: "courses" };
  }
}

export const yourTurnLink: LessonLink = (lesson, { lessons }) =>
  endsPartOne(lesson, lessons)
    ? { url: `${lessonUrl(lesson)}#your-turn`, text: "Ask your own Ollama" }
    : undefined;

export async function yourTurn(lesson: Lesson, context: PageContext): Promise<Html | undefined> {
  const { site } = context;
  if (!endsPartOne(lesson, site.lessons)) return undefined;
  const data: TurnData = {
    ...(await drawAgent()),
    ...sampleCourses(site),
    preferred: KNOWN_MODELS,
  };
  const url = context.root + site.addMedia(Buffer.from(JSON.stringify(data)), ".json");
  const examples = EXAMPLES.slice(0, data.subject === "courses" ? 2 : 1);
  return html`${renderHeading(context, 2, "Your turn")}
    <p>
      Put a question of your own to your own Ollama, and watch the same graph run in this page. It
      has the calculator and the course search. Here that search is by keyword alone, so use words
      that a course would. Each question starts afresh, and goes nowhere but to the address below.
    </p>
    <noscript><p class="notice">This part needs JavaScript.</p></noscript>
    <div class="your-turn needs-js" data-your-turn="${url}">
      <form class="turn-connect">
        <label>
          Ollama's address
          <input
            name="address"
            value="127.0.0.1:11434"
            required
            spellcheck="false"
            autocapitalize="off"
          />
        </label>
        <button class="primary">Connect</button>
      </form>
      <form class="turn-ask" hidden>
        <label class="turn-model"
          >Model
          <select name="model"></select
        ></label>
        <label>
          Your question
          <input name="question" required maxlength="2000" autocomplete="off" />
        </label>
        <button class="primary">Ask</button>
        <button type="button" data-stop hidden>Stop</button>
        <p class="turn-examples">
          Or try
          ${examples.map((text) => html`<button type="button" data-example>${text}</button>`)}
        </p>
      </form>
      <p class="turn-status" role="status">Nothing loads or connects until you press Connect.</p>
      <div class="turn-run"></div>
      ${fold("connection-refused", "If the connection is refused", renderMarkdown(ADVICE, context))}
    </div>`;
}
